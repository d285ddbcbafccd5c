#include "stacks/bottom.h"

#include "base/text.h"

enum {
	/* From a program's entry point to the call of main. */
	MOST_STARTUP_CALLS = 3,
	/* After a thread's function, a few instructions end the thread. */
	LONGEST_DEAD_END = 32,
	FIRST_PAGE = 4096,
	USER_ADDRESS_BITS = 57,
};

static bool remember(enum answer *answer, bool is_so)
{
	*answer = is_so ? ANSWER_YES : ANSWER_NO;
	return is_so;
}

static uint64_t resumes_at(const struct point *point)
{
	return point->address + (point->kind == POINT_AFTER_CALL);
}

static bool has_no_return_address(const struct point *point)
{
	AUTO(unwind_rows_clear) struct unwind_rows rows = { 0 };
	const struct eh_frame *table = &point->site->layouts.program->unwind;
	const struct fde *fde = eh_frame_find(table, point->address);
	const struct unwind_row *row =
		fde ? unwind_rows_find(&rows, table, fde, UNWIND_NO_REGISTER, point->address)
		    : NULL;

	return row && row->return_address.kind == UNWIND_UNDEFINED;
}

/* Straight on from there, the code neither returns nor jumps, and needs no stack. */
static bool is_dead_end(const struct point *point)
{
	const struct layouts *layouts = &point->site->layouts;
	uint64_t address = resumes_at(point);
	bool has_left = point->kind == POINT_AFTER_CALL;

	for (size_t i = 0; i < LONGEST_DEAD_END; i++) {
		const struct instruction next = program_decode(layouts->program, address);

		if (address >= function_end(layouts->function))
			return has_left;
		if (next.flow == FLOW_TRAP)
			return true;
		has_left = next.enters_kernel || next.flow == FLOW_CALL ||
			   next.flow == FLOW_INDIRECT_CALL;
		if (!instruction_may_go_on(&next) ||
		    instruction_grows_stack(layouts->program->decoder, &next))
			return false;
		address += next.length;
	}
	return false;
}

/* Any function that was itself called must align the stack, or save its link, before it calls. */
static bool has_made_no_room(const struct point *point)
{
	const struct layouts *layouts = &point->site->layouts;
	struct instruction instruction;

	for (uint64_t at = point->site->address; at < resumes_at(point); at += instruction.length) {
		instruction = program_decode(layouts->program, at);
		if (instruction.flow == FLOW_INVALID ||
		    (instruction.flow == FLOW_NEXT &&
		     instruction_grows_stack(layouts->program->decoder, &instruction)))
			return false;
	}
	return function_starts_at_entry(layouts->function);
}

bool bottom_is_at(struct point *point)
{
	if (point->is_bottom != NOT_ASKED)
		return point->is_bottom == ANSWER_YES;
	if (!point->site->layouts.function || point->kind == POINT_SIGNAL_RETURN ||
	    point_layout(point)->record == RECORD_PRESENT)
		return remember(&point->is_bottom, false);
	if (point_layout(point)->record == RECORD_UNKNOWN && has_no_return_address(point))
		return remember(&point->is_bottom, true);
	return remember(&point->is_bottom,
			point->kind != POINT_INTERRUPTED && is_dead_end(point) &&
				(point->kind == POINT_PLANTED || has_made_no_room(point)));
}

static bool never_returns(struct site *site, bool may_call_in_tail)
{
	const struct function *function = site->layouts.function;
	struct instruction next;

	for (uint64_t at = function->address; at < function_end(function); at += next.length) {
		next = program_decode(site->layouts.program, at);

		const bool jumps_out =
			next.flow == FLOW_INDIRECT_JUMP ||
			((next.flow == FLOW_JUMP || next.flow == FLOW_BRANCH) &&
			 at + (uint64_t)next.displacement - function->address >= function->size);
		if (next.flow == FLOW_INVALID || next.flow == FLOW_RETURN ||
		    (jumps_out && !may_call_in_tail && site_may_be_left_at(site, at)))
			return false;
	}
	return true;
}

static bool is_static(const struct module *module)
{
	AUTO(error_clear) struct error damage = { 0 };
	AUTO(dynamic_clear) struct dynamic dynamic = { 0 };

	return dynamic_read(&dynamic, &module->image, &damage) && dynamic.needed.count == 0;
}

static bool follows_pointer_call(const struct call_graph *graph, const struct point *point)
{
	const struct edges edges = call_graph_edges(&graph->outgoing, point->site->address);

	for (size_t i = 0; i < edges.count; i++) {
		if (edge_end(&edges.items[i]) == resumes_at(point))
			return edges.items[i].other == NODE_UNKNOWN;
	}
	return false;
}

/* 0 if nothing calls the function or jumps to it, and NODE_UNKNOWN if several others do. */
static uint64_t only_caller(const struct call_graph *graph, uint64_t function)
{
	const struct edges edges = call_graph_edges(&graph->incoming, function);
	uint64_t caller = 0;

	for (size_t i = 0; i < edges.count; i++) {
		if (edges.items[i].kind != EDGE_ADDRESS && edges.items[i].other != caller)
			caller = caller ? NODE_UNKNOWN : edges.items[i].other;
	}
	return caller;
}

/*
 * A static C library calls main, or a thread's function, through a pointer and never returns. It
 * gets there straight from the entry point, or is itself entered through a pointer, as by clone().
 */
static bool is_nameless_starter(struct modules *modules, const struct point *point)
{
	struct module *module = point->site->module;
	const struct call_graph *graph = is_static(module) && never_returns(point->site, false)
						 ? modules_call_graph(modules, module)
						 : NULL;

	if (!graph || !follows_pointer_call(graph, point))
		return false;

	uint64_t caller = only_caller(graph, point->site->address);
	if (caller == 0)
		return call_graph_pointer_calls(graph, point->site->address) != 0;
	for (size_t i = 0; i < MOST_STARTUP_CALLS; i++) {
		struct site *site = modules_site_at(modules, module, caller);

		if (!site->layouts.function || !never_returns(site, true))
			return false;
		if (site->layouts.function->flags & FUNCTION_ENTRY_POINT)
			return true;
		caller = only_caller(graph, caller);
	}
	return false;
}

bool bottom_is_starter(struct modules *modules, struct point *point)
{
	const struct site *site = point->site;

	if (site->is_entry || point->is_starter != NOT_ASKED)
		return site->is_entry ? !site->is_main : point->is_starter == ANSWER_YES;
	return remember(&point->is_starter,
			bottom_is_at(point) ||
				(point->kind == POINT_AFTER_CALL && site->layouts.function &&
				 point_layout(point)->record != RECORD_PRESENT &&
				 is_nameless_starter(modules, point)));
}

/* Whether the next thing that the taker does with any function is to start a thread. */
static bool goes_on_to_start_thread(const struct module *module, const struct edge *taking)
{
	const struct edges edges = call_graph_edges(&module->graph->outgoing, taking->other);

	for (size_t i = 0; i < edges.count; i++) {
		const struct edge *edge = &edges.items[i];
		const uint64_t address = edge->node + edge->offset;

		if (edge->offset <= taking->offset ||
		    (edge->kind == EDGE_ADDRESS && linkage_slot_at(module->linkage, edge->other)))
			continue;

		struct instruction call = program_decode(&module->program, address);
		call.flow = call.flow == FLOW_JUMP ? FLOW_CALL : call.flow;
		return edge->kind != EDGE_ADDRESS &&
		       text_is_any(program_callee_name(&module->program, &call, address),
				   TEXTS("pthread_create", "__pthread_create", "thrd_create"));
	}
	return false;
}

bool bottom_is_thread_routine(struct modules *modules, struct point *point)
{
	if (point->is_thread_routine != NOT_ASKED)
		return point->is_thread_routine == ANSWER_YES;

	const struct site *site = point->site;
	const struct call_graph *graph =
		site->layouts.function ? modules_call_graph(modules, site->module) : NULL;
	const struct edges takings = graph && only_caller(graph, site->address) == 0
					     ? call_graph_edges(&graph->incoming, site->address)
					     : (struct edges){ 0 };
	bool is_one = takings.count != 0;

	for (size_t i = 0; is_one && i < takings.count; i++)
		is_one = goes_on_to_start_thread(site->module, &takings.items[i]);
	return remember(&point->is_thread_routine, is_one);
}

bool bottom_is_reached(struct modules *modules, const struct walked_points *walk,
		       const uint64_t *next)
{
	/* Whether each step so far has used a real record, and the latest its function's own. */
	bool is_sound = true;
	bool has_record = false;

	for (size_t i = walk->count; i-- > 0;) {
		if (walk->items[i]->site->is_entry || bottom_is_starter(modules, walk->items[i]))
			return true;
	}
	/* A library of coroutines may put any function there, or a mark that is no address. */
	for (size_t i = 0; is_sound && i < walk->count; i++) {
		struct point *point = walk->items[i];

		if (has_record && point->kind == POINT_PLANTED &&
		    point->address == point->site->address)
			return true;
		has_record = point_layout(point)->record == RECORD_PRESENT;
		is_sound = has_record || point_keeps_frame_register(point);
	}
	return has_record && next && (*next < FIRST_PAGE || *next >> USER_ADDRESS_BITS);
}
