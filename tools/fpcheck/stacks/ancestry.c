#include "stacks/ancestry.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/sorted.h"

enum {
	LARGEST_STUB = 16,
	/* In frameless code nearly every function is an ancestor, and none could be named anyway.
	 */
	MOST_VISITS = 500,
	MOST_FRAMELESS_CALLS = 2000,
};

/* It goes backwards from the descendant, and visits a node again whenever its route has grown. */
struct search {
	struct modules *modules;
	const struct task *task;
	struct ancestry *ancestry;
	struct hash_table routes;
	ARRAY_OF(const struct route *) waiting;
	size_t frameless_calls;
};

static bool is_given_up(const struct search *search)
{
	return search->waiting.count > MOST_VISITS ||
	       search->frameless_calls > MOST_FRAMELESS_CALLS;
}

static bool is_same(struct node_in a, struct node_in b)
{
	return a.module == b.module && a.address == b.address;
}

/* Returns whether `known` has changed. */
static bool join(struct route *known, const struct route *other)
{
	const struct route old = *known;
	const struct call_site *between = &other->between;

	known->is_direct |= other->is_direct;
	known->is_vague |= other->is_vague;
	if (known->from.returns_to != other->from.returns_to)
		known->from.returns_to = 0;
	if (!known->between.function.module)
		known->between = *between;
	else if (between->function.module && !is_same(known->between.function, between->function))
		known->is_vague = true;
	else if (between->function.module && known->between.returns_to != between->returns_to)
		known->between.returns_to = 0;
	return known->is_direct != old.is_direct || known->is_vague != old.is_vague ||
	       known->between.function.module != old.between.function.module ||
	       known->between.returns_to != old.between.returns_to;
}

static struct route *copy_of(const struct route *route)
{
	return memcpy(memory_new(1, sizeof(*route)), route, sizeof(*route));
}

static void reach(struct search *search, struct node_in node, struct route route)
{
	void **known = hash_table_place(&search->routes, NODE_KEY(node));

	route.from = (struct call_site){ .function = node };
	if (!*known)
		*known = copy_of(&route);
	else if (!join(*known, &route))
		return;
	ARRAY_PUSH(&search->waiting, *known);
}

static void add_caller(struct ancestry *ancestry, struct call_site call, struct route route)
{
	void **known = hash_table_place(&ancestry->callers_by_node, NODE_KEY(call.function));

	route.from = call;
	if (*known)
		join(*known, &route);
	else
		ARRAY_PUSH(&ancestry->callers, *known = copy_of(&route));
}

static void add_breaker(struct ancestry *ancestry, const struct module *module)
{
	ancestry->has_several_breakers |= ancestry->breaker && ancestry->breaker != module;
	ancestry->breaker = module;
}

static void follow_call(struct search *search, const struct edge *edge, struct route route)
{
	struct module *module = route.from.function.module;
	const struct call_site call = { { module, edge->other },
					edge->other + edge->offset + edge->length };
	struct site *site = modules_site_at(search->modules, module, edge->other);
	const struct layout layout = layouts_at_return(&site->layouts, call.returns_to);
	const bool keeps_frame_register =
		layout.caller_frame.kind == LOCATION_SUM &&
		layout.caller_frame.reg == module->program.decoder->frame_register;

	search->frameless_calls += layout.record == RECORD_ABSENT;
	/* Frameless code that has overwritten the frame register ends the plain walk. */
	if (layout.record != RECORD_PRESENT && (edge->may_precede_frame || keeps_frame_register))
		reach(search, call.function,
		      (struct route){
			      .between = route.is_direct ? call
							 : (struct call_site){ .returns_to = 0 },
			      .is_vague = route.is_vague || route.between.function.module });
	if (layout.record != RECORD_ABSENT)
		add_caller(search->ancestry, call, route);
	else if (!keeps_frame_register)
		add_breaker(search->ancestry, module);
}

uint64_t ancestry_detours_from(const struct ancestry *ancestry, const struct module *module)
{
	uint64_t calls = 0;

	for (size_t i = 0; i < ancestry->detours.count; i++)
		calls |= ancestry->detours.items[i].module == module
				 ? ancestry->detours.items[i].pointer_calls
				 : 0;
	return calls;
}

static void note_pointer(struct ancestry *ancestry, const struct module *holder, uint64_t calls,
			 const struct route *route)
{
	if (route->is_direct)
		pointer_calls_add(
			&ancestry->pointer_calls,
			(struct pointer_calls){ calls, pointer_calls_in(holder, calls).elsewhere });
	if ((route->is_vague || route->between.function.module) &&
	    (calls & ~ancestry_detours_from(ancestry, holder)))
		ARRAY_PUSH(&ancestry->detours, (struct detour){ holder, calls });
}

static void follow_name(struct search *search, const char *name, const struct route *route)
{
	for (size_t i = 0; i < search->task->regions.count; i++) {
		struct module *module = search->task->regions.items[i].module;
		const struct linkage *linkage = modules_linkage(search->modules, module);
		const struct symbol_use *use = linkage ? linkage_use_of(linkage, name) : NULL;

		/* Nothing says what a file that cannot be read does with it. */
		if (!linkage && module->kind == MODULE_FILE)
			note_pointer(search->ancestry, module, ALL_CALLS, route);
		for (size_t j = 0; use && j < use->slots.count; j++)
			reach(search, (struct node_in){ module, use->slots.items[j] }, *route);
	}
}

/* A library that no other file asks for was opened with dlopen(), and is entered by dlsym(). */
static bool is_plugin(const struct search *search, const struct module *library)
{
	const char *soname = library->linkage->dynamic.soname;

	for (size_t i = 0; i < search->task->regions.count; i++) {
		const struct linkage *linkage =
			modules_linkage(search->modules, search->task->regions.items[i].module);

		if (linkage && strlist_contains(&linkage->dynamic.needed,
						soname ? soname : path_base(library->path)))
			return false;
	}
	return library != search->task->program;
}

static void visit(struct search *search, struct route route)
{
	const struct node_in node = route.from.function;
	const struct call_graph *graph = modules_call_graph(search->modules, node.module);

	if (!graph) {
		note_pointer(search->ancestry, node.module, ALL_CALLS, &route);
		return;
	}

	const struct linkage *linkage = node.module->linkage;
	const struct edges edges = call_graph_edges(&graph->incoming, node.address);
	uint64_t calls = call_graph_pointer_calls(graph, node.address);
	for (size_t i = 0; i < edges.count && !is_given_up(search); i++) {
		if (edges.items[i].kind == EDGE_JUMP)
			reach(search, (struct node_in){ node.module, edges.items[i].other }, route);
		else if (edges.items[i].kind == EDGE_CALL)
			follow_call(search, &edges.items[i], route);
	}
	for (size_t i = COUNT_BELOW(&linkage->exports, node.address);
	     i < linkage->exports.count && linkage->exports.items[i].address == node.address; i++) {
		follow_name(search, linkage->exports.items[i].name, &route);
		calls |= is_plugin(search, node.module) ? PLAIN_CALLS : 0;
	}
	note_pointer(search->ancestry, node.module, calls, &route);
}

/* The nearest stub that starts at or before the address, and that anything refers to. */
static struct node_in stub_around(const struct call_graph *graph, struct node_in place)
{
	const size_t count = COUNT_BELOW(&graph->outgoing, place.address + 1);

	if (count && place.address - graph->outgoing.items[count - 1].node < LARGEST_STUB)
		place.address = graph->outgoing.items[count - 1].node;
	return place;
}

struct ancestry *ancestry_find(struct modules *modules, const struct task *task,
			       struct node_in descendant)
{
	const struct call_graph *graph = modules_call_graph(modules, descendant.module);
	struct search search = { .modules = modules,
				 .task = task,
				 .ancestry = memory_new(1, sizeof(*search.ancestry)) };

	if (graph && modules_site_at(modules, descendant.module, descendant.address)->is_plt)
		descendant = stub_around(graph, descendant);
	reach(&search, descendant, (struct route){ .is_direct = true });
	for (size_t next = 0; next < search.waiting.count && !is_given_up(&search); next++)
		visit(&search, *search.waiting.items[next]);
	search.ancestry->is_partial = is_given_up(&search);
	free(search.waiting.items);
	hash_table_free(&search.routes, free);
	return search.ancestry;
}

void ancestry_free(void *ancestry)
{
	struct ancestry *own = ancestry;

	hash_table_free(&own->callers_by_node, free);
	free(own->callers.items);
	free(own->detours.items);
	free(own);
}
