#include "stacks/inference.h"

#include <stdlib.h>

struct question {
	struct inferences *inferences;
	struct modules *modules;
	const struct task *task;
};

/* All that one call can enter: its target, and what that goes on to by tail calls. */
struct targets {
	ARRAY_OF(struct node_in) nodes;
	struct hash_table seen;
	struct pointer_calls pointer_calls; /* also whatever those can reach */
	bool is_unknown;                    /* also code that cannot be read */
};

static void targets_clear(struct targets *targets)
{
	free(targets->nodes.items);
	hash_table_clear(&targets->seen);
}

static void add_target(struct targets *targets, struct node_in node)
{
	if (hash_table_add(&targets->seen, NODE_KEY(node)))
		ARRAY_PUSH(&targets->nodes, node);
}

static struct pointer_calls call_of(const struct module *module, const struct edge *edge)
{
	return pointer_calls_in(module, UINT64_C(1) << edge->call_bit);
}

static void add_edge(struct targets *targets, struct module *module, const struct edge *edge)
{
	if (edge->other == NODE_UNKNOWN)
		pointer_calls_add(&targets->pointer_calls, call_of(module, edge));
	else
		add_target(targets, (struct node_in){ module, edge->other });
}

/* Every file that defines the name, since the order in which the loader searched is not known. */
static void add_definitions(const struct question *question, struct targets *targets,
			    const char *name)
{
	bool is_defined = false;

	for (size_t i = 0; i < question->task->regions.count; i++) {
		struct module *module = question->task->regions.items[i].module;
		const struct linkage *linkage = modules_linkage(question->modules, module);
		const struct symbol_use *use = linkage ? linkage_use_of(linkage, name) : NULL;

		for (size_t j = 0; use && j < use->definitions.count; j++)
			add_target(targets, (struct node_in){ module, use->definitions.items[j] });
		is_defined |= use && use->definitions.count;
	}
	targets->is_unknown |= !is_defined;
}

static bool may_leave_function(const struct question *question, struct module *module,
			       const struct edge *jump)
{
	return site_may_be_left_at(modules_site_at(question->modules, module, jump->node),
				   jump->node + jump->offset);
}

static void follow_jumps(const struct question *question, struct targets *targets)
{
	for (size_t next = 0; next < targets->nodes.count; next++) {
		const struct node_in node = targets->nodes.items[next];
		const struct call_graph *graph = modules_call_graph(question->modules, node.module);

		targets->is_unknown |= !graph;
		if (!graph)
			continue;

		const struct slot *slot = linkage_slot_at(node.module->linkage, node.address);
		const struct edges edges = call_graph_edges(&graph->outgoing, node.address);
		if (slot && slot->name)
			add_definitions(question, targets, slot->name);
		for (size_t i = 0; i < edges.count; i++) {
			const struct edge *edge = &edges.items[i];

			if (edge->kind == EDGE_JUMP &&
			    (edge->other != NODE_UNKNOWN ||
			     may_leave_function(question, node.module, edge)))
				add_edge(targets, node.module, edge);
		}
	}
}

/* Of the call that returns to `returns_to`, or of all the function's calls if that is 0. */
static struct targets targets_of(const struct question *question, struct call_site call)
{
	struct module *module = call.function.module;
	const struct call_graph *graph = modules_call_graph(question->modules, module);
	const struct edges edges = graph ? call_graph_edges(&graph->outgoing, call.function.address)
					 : (struct edges){ 0 };
	struct targets targets = { 0 };

	for (size_t i = 0; i < edges.count; i++) {
		const struct edge *edge = &edges.items[i];

		if (edge->kind == EDGE_CALL &&
		    (!call.returns_to || edge_end(edge) == call.returns_to))
			add_edge(&targets, module, edge);
	}
	follow_jumps(question, &targets);
	return targets;
}

static struct targets targets_before(const struct question *question, const struct point *next)
{
	if (next->kind != POINT_AFTER_CALL || !next->site->layouts.function)
		return (struct targets){ .is_unknown = true };
	return targets_of(question, (struct call_site){ { next->site->module, next->site->address },
							next->address + 1 });
}

static struct node_in node_of(const struct point *point)
{
	return (struct node_in){ point->site->module,
				 point->site->is_plt ? point->address : point->site->address };
}

static const struct ancestry *ancestry_of(const struct question *question, struct node_in node)
{
	void **known = hash_table_place(
		&question->inferences->ancestries,
		HASH_KEY(question->task->files, node.module->number, node.address));

	return *known ? *known : (*known = ancestry_find(question->modules, question->task, node));
}

/* It has no `from` if the function cannot lead to the descendant. */
static struct route route_from(const struct question *question, const struct ancestry *ancestry,
			       struct node_in function)
{
	const struct route *known = hash_table_get(&ancestry->callers_by_node, NODE_KEY(function));
	const uint64_t detours = ancestry_detours_from(ancestry, function.module);
	struct route route = known ? *known : (struct route){ 0 };

	if (!pointer_calls_exist(ancestry->pointer_calls) && !detours)
		return route;

	AUTO(targets_clear)
	struct targets called = targets_of(question, (struct call_site){ .function = function });
	const bool is_direct = pointer_calls_meet(called.pointer_calls, ancestry->pointer_calls);
	const bool is_vague = pointer_calls_meet(called.pointer_calls,
						 pointer_calls_in(function.module, detours));
	if (is_direct || is_vague)
		route.from = (struct call_site){ .function = function };
	route.is_direct |= is_direct;
	route.is_vague |= is_vague;
	return route;
}

/* The cold part of a function is no rival to that function. */
static bool is_part_of_another_caller(const struct ancestry *ancestry, struct node_in node)
{
	const struct function *function =
		function_list_find(&node.module->program.list, node.address);
	const struct edges edges = call_graph_edges(&node.module->graph->incoming, node.address);

	for (size_t i = 0; !function_starts_at_entry(function) && i < edges.count; i++) {
		if (edges.items[i].kind == EDGE_JUMP &&
		    hash_table_get(&ancestry->callers_by_node,
				   HASH_KEY(node.module->number, edges.items[i].other)))
			return true;
	}
	return false;
}

/* The functions that may have had the record. The search ends with the second. */
struct candidates {
	const struct ancestry *ancestry;
	struct hash_table considered;
	size_t count;
	struct route latest;
};

static void consider(const struct question *question, struct candidates *candidates,
		     struct node_in node)
{
	if (candidates->count > 1 || !hash_table_add(&candidates->considered, NODE_KEY(node)))
		return;

	const struct route route = route_from(question, candidates->ancestry, node);
	if (route.from.function.module && !is_part_of_another_caller(candidates->ancestry, node)) {
		candidates->latest = route;
		candidates->count++;
	}
}

static void consider_if_reached(const struct question *question, struct candidates *candidates,
				struct pointer_calls pointer_calls, struct node_in node)
{
	if (candidates->count > 1)
		return;

	const struct ancestry *ancestry = ancestry_of(question, node);
	if (ancestry->is_partial || pointer_calls_meet(ancestry->pointer_calls, pointer_calls))
		consider(question, candidates, node);
}

/* Those that may call the descendant through a pointer, or call what jumps on to it through one. */
static void consider_pointer_callers(const struct question *question, struct candidates *candidates,
				     struct pointer_calls pointer_calls, struct module *module)
{
	const struct call_graph *graph = modules_call_graph(question->modules, module);

	for (size_t i = 0; graph && candidates->count < 2 && i < graph->outgoing.count; i++) {
		const struct edge *edge = &graph->outgoing.items[i];
		const struct node_in node = { module, edge->node };

		if (edge->other != NODE_UNKNOWN ||
		    !pointer_calls_meet(candidates->ancestry->pointer_calls, call_of(module, edge)))
			continue;
		if (edge->kind == EDGE_CALL) {
			consider_if_reached(question, candidates, pointer_calls, node);
		} else if (may_leave_function(question, module, edge)) {
			const struct ancestry *jumper = ancestry_of(question, node);

			candidates->count += jumper->is_partial ? 2 : 0;
			for (size_t j = 0; j < jumper->callers.count; j++)
				consider_if_reached(question, candidates, pointer_calls,
						    jumper->callers.items[j]->from.function);
		}
	}
}

/* Returns false if there are several, or none. */
static bool find_only_route(const struct question *question, const struct ancestry *ancestry,
			    const struct targets *targets, struct route *only)
{
	const struct pointer_calls calls = targets->pointer_calls;
	const bool is_open = pointer_calls_exist(calls);
	struct candidates candidates = { .ancestry = ancestry };

	for (size_t i = 0; i < targets->nodes.count; i++)
		consider(question, &candidates, targets->nodes.items[i]);
	for (size_t i = 0; is_open && i < ancestry->callers.count; i++)
		consider_if_reached(question, &candidates, calls,
				    ancestry->callers.items[i]->from.function);
	for (size_t i = 0; is_open && pointer_calls_exist(ancestry->pointer_calls) &&
			   candidates.count < 2 && i < question->task->regions.count;
	     i++)
		consider_pointer_callers(question, &candidates, calls,
					 question->task->regions.items[i].module);
	hash_table_clear(&candidates.considered);
	*only = candidates.latest;
	return candidates.count == 1;
}

static struct point *point_of(struct tasks *tasks, const struct task *task, struct call_site call)
{
	const struct region *region = task->regions.items;

	while (region->module != call.function.module)
		region++;
	return points_find_in_file(&tasks->points, region,
				   call.returns_to ? call.returns_to : call.function.address,
				   call.returns_to != 0);
}

static struct inference infer(const struct question *question, struct tasks *tasks,
			      const struct point *callee, const struct point *next)
{
	AUTO(targets_clear) struct targets targets = targets_before(question, next);
	struct route route = { 0 };

	if (targets.is_unknown || callee->kind == POINT_SIGNAL_RETURN || !callee->site->is_function)
		return (struct inference){ .has_unnamed = true };

	const struct ancestry *ancestry = ancestry_of(question, node_of(callee));
	if (ancestry->is_partial || !find_only_route(question, ancestry, &targets, &route))
		return (struct inference){ .has_unnamed = true };

	const bool has_between = route.between.function.module != NULL;
	const bool is_sure = !route.is_vague && route.is_direct != has_between;
	return (struct inference){
		.has_unnamed = !is_sure,
		.between = is_sure && has_between ? point_of(tasks, question->task, route.between)
						  : NULL,
		.caller = point_of(tasks, question->task, route.from),
	};
}

struct inference inference_find(struct inferences *inferences, struct tasks *tasks,
				const struct task *task, const struct point *callee,
				const struct point *next)
{
	const struct question question = { inferences, &tasks->points.modules, task };
	void **known = hash_table_place(
		&inferences->answers,
		HASH_KEY(task->files, callee->site->number, node_of(callee).address, next->number));

	if (!*known) {
		struct inference *answer = *known = memory_new(1, sizeof(*answer));

		*answer = infer(&question, tasks, callee, next);
	}
	return *(const struct inference *)*known;
}

enum answer inference_is_adjacent(struct tasks *tasks, const struct task *task,
				  const struct point *callee, const struct point *next)
{
	const struct question question = { .modules = &tasks->points.modules, .task = task };
	AUTO(targets_clear) struct targets targets = targets_before(&question, next);

	if (callee->site->is_plt)
		return NOT_ASKED;
	if (hash_table_get(&targets.seen, NODE_KEY(node_of(callee))))
		return ANSWER_YES;
	return pointer_calls_exist(targets.pointer_calls) || targets.is_unknown ? NOT_ASKED
										: ANSWER_NO;
}

const struct module *inference_find_breaker(struct inferences *inferences, struct tasks *tasks,
					    const struct task *task, const struct point *last)
{
	const struct question question = { inferences, &tasks->points.modules, task };
	const struct ancestry *ancestry = ancestry_of(&question, node_of(last));

	return ancestry->has_several_breakers ? NULL : ancestry->breaker;
}

void inferences_clear(struct inferences *inferences)
{
	hash_table_free(&inferences->ancestries, ancestry_free);
	hash_table_free(&inferences->answers, free);
}
