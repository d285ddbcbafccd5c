#include "sampled/call_graph.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/sorted.h"
#include "sampled/references.h"

struct builder {
	struct call_graph *graph;
	const struct program *program;
	const struct linkage *linkage;
	struct hash_table resolvers;
	struct hash_table chosen; /* by a resolver */
	struct hash_table stubs;
	struct table_clues clues;
	ARRAY_OF(struct slot) function_pointers; /* in data, with nodes for targets */
	/* The rest is about the function that is being read. */
	const struct function *function;
	struct pointer_tracker tracker;
	ARRAY_OF(bool) precedes_frame; /* for each byte: a branch leads there before any frame */
};

static bool has(const struct hash_table *set, uint64_t node)
{
	return hash_table_get(set, HASH_KEY(node));
}

static void put(struct hash_table *set, uint64_t node)
{
	hash_table_add(set, HASH_KEY(node));
}

static void take(struct builder *builder, uint64_t node, uint64_t calls)
{
	void **known = hash_table_place(&builder->graph->taken, HASH_KEY(node));

	if (!*known)
		*known = memory_new(1, sizeof(calls));
	*(uint64_t *)*known |= calls;
}

static void add_jump(struct builder *builder, uint64_t from, uint64_t to)
{
	ARRAY_PUSH(&builder->graph->outgoing,
		   (struct edge){ .node = from, .other = to, .kind = EDGE_JUMP });
}

/* A pointer leads to the start of a function, but a jump may lead into its middle. */
static uint64_t node_at(struct builder *builder, uint64_t address, bool must_be_start)
{
	const struct program *program = builder->program;
	const struct function *function = code_map_find(&program->code, address)
						  ? function_list_find(&program->list, address)
						  : NULL;
	uint64_t slot = 0;

	if (!function)
		return NODE_UNKNOWN;
	if (!(function->flags & FUNCTION_PLT))
		return must_be_start && address != function->address ? NODE_UNKNOWN
								     : function->address;
	if (!program->decoder->stub_slot(code_map_bytes(&program->code, address), address, &slot))
		return NODE_UNKNOWN;
	if (hash_table_add(&builder->stubs, HASH_KEY(address)))
		add_jump(builder, address, slot);
	return address;
}

static void add_reference(struct builder *builder, struct edge edge, uint64_t address)
{
	const struct program *program = builder->program;

	if (address == 0)
		return;
	edge.other = linkage_slot_at(builder->linkage, address) ? address
								: node_at(builder, address, true);
	if (edge.other == NODE_UNKNOWN) {
		if (image_bytes_at(program->image, address).size && address % sizeof(uint64_t) == 0)
			put(&builder->clues.referenced, address);
		return;
	}
	edge.kind = has(&builder->resolvers, edge.node) ? EDGE_JUMP : EDGE_ADDRESS;
	if (edge.kind == EDGE_JUMP)
		put(&builder->chosen, edge.other);
	else
		take(builder, edge.other,
		     pointer_calls_for_taken(
			     program->image,
			     code_map_bytes(&program->code, edge.node + edge.offset)));
	ARRAY_PUSH(&builder->graph->outgoing, edge);
}

static void add_transfer(struct builder *builder, struct edge edge,
			 const struct instruction *instruction)
{
	const uint64_t target = edge.node + edge.offset + (uint64_t)instruction->displacement;
	const enum flow flow = instruction->flow;

	edge.kind = flow == FLOW_CALL || flow == FLOW_INDIRECT_CALL ? EDGE_CALL : EDGE_JUMP;
	edge.call_bit = PLAIN_CALL_BIT;
	if (flow == FLOW_INDIRECT_CALL || flow == FLOW_INDIRECT_JUMP) {
		edge.call_bit = pointer_tracker_call_bit(
			&builder->tracker,
			bytes_slice(program_code_of(builder->program, builder->function),
				    edge.offset, edge.length));
		edge.other = instruction->through_slot && linkage_slot_at(builder->linkage, target)
				     ? target
				     : NODE_UNKNOWN;
	} else if (edge.kind == EDGE_JUMP && target - edge.node < builder->function->size) {
		builder->precedes_frame.items[target - edge.node] |= edge.may_precede_frame;
		return;
	} else if (target == 0) {
		/* A weak function that is not there. */
		return;
	} else {
		edge.other = node_at(builder, target, false);
	}
	/* A call of a sum is rare, and may go anywhere. */
	if (edge.call_bit == NO_CALL_BIT && edge.kind == EDGE_JUMP && edge.other == NODE_UNKNOWN)
		return;
	edge.call_bit = MIN(edge.call_bit, PLAIN_CALL_BIT);
	ARRAY_PUSH(&builder->graph->outgoing, edge);
}

static void add_fall(struct builder *builder, const struct function *function)
{
	const struct program *program = builder->program;
	const struct functions *all = &program->list.functions;
	const uint64_t end = function_end(function);

	if (function + 1 < all->items + all->count &&
	    function[1].address <= end + decoder_skip_padding(program->decoder,
							      code_map_bytes(&program->code, end)))
		add_jump(builder, function->address, function[1].address);
}

static void read_function(struct builder *builder, const struct function *function)
{
	const struct decoder *decoder = builder->program->decoder;
	const struct bytes code = program_code_of(builder->program, function);
	struct references references = { .image = builder->program->image };
	struct edge edge = { .node = function->address,
			     .may_precede_frame = function_starts_at_entry(function) };
	bool has_early_switch = false;
	enum flow last_flow = FLOW_TRAP;
	struct instruction instruction;

	builder->function = function;
	builder->tracker = (struct pointer_tracker){ .image = references.image };
	ARRAY_RESERVE(&builder->precedes_frame, (size_t)function->size + 1);
	memset(builder->precedes_frame.items, 0, function->size);
	for (; edge.offset < code.size; edge.offset += edge.length) {
		const uint64_t address = edge.node + edge.offset;

		decoder->decode(bytes_from(code, edge.offset), &instruction);
		if (instruction.flow == FLOW_INVALID)
			instruction = (struct instruction){ .flow = FLOW_TRAP,
							    .length = decoder->alignment };
		edge.length = instruction.length;
		if (!decoder->padding(bytes_from(code, edge.offset)))
			last_flow = instruction.flow;
		edge.may_precede_frame |= builder->precedes_frame.items[edge.offset];
		if (instruction.flow == FLOW_NEXT || instruction.flow == FLOW_LITERAL)
			add_reference(builder, edge,
				      references_next(&references,
						      bytes_slice(code, edge.offset, edge.length),
						      address));
		else if (instruction.flow != FLOW_RETURN && instruction.flow != FLOW_TRAP)
			add_transfer(builder, edge, &instruction);
		pointer_tracker_apply(&builder->tracker, &instruction,
				      bytes_from(code, edge.offset), address);
		has_early_switch |=
			instruction.flow == FLOW_INDIRECT_JUMP && edge.may_precede_frame;
		if (!instruction_may_go_on(&instruction))
			edge.may_precede_frame = has_early_switch;
		else if (instruction_writes(&instruction) & register_bit(decoder->frame_register))
			edge.may_precede_frame = false;
	}
	pointer_tracker_clear(&builder->tracker);
	/* Assembly may run on into the next function. */
	if (last_flow == FLOW_NEXT || last_flow == FLOW_BRANCH)
		add_fall(builder, function);
	/* Go's tables of methods hold offsets, which cannot be told from other numbers. */
	if (function->flags & FUNCTION_GO)
		take(builder, function->address, ALL_CALLS);
}

/* One that has a name is a node itself. */
static void add_pointer(struct builder *builder, struct slot pointer)
{
	const uint64_t node =
		pointer.name ? pointer.address : node_at(builder, pointer.target, true);

	if (node != NODE_UNKNOWN && !pointer.names_data) {
		ARRAY_PUSH(&builder->function_pointers,
			   (struct slot){ .address = pointer.address, .target = node });
		put(&builder->clues.function_pointers, pointer.address);
	} else if (pointer.name || (pointer.target &&
				    image_bytes_at(builder->program->image, pointer.target).size)) {
		put(&builder->clues.other_pointers, pointer.address);
		put(&builder->clues.referenced, pointer.target);
	}
}

/* Pointers have no relocations if the file is not position-independent, or if those are packed. */
static void read_data(struct builder *builder, const struct section *section)
{
	if ((section->flags & (SHF_ALLOC | SHF_EXECINSTR)) != SHF_ALLOC ||
	    section->type == SHT_DYNSYM || section->type == SHT_RELA ||
	    linkage_is_offset_table(section) ||
	    (builder->program->image->type != ET_EXEC && !(section->flags & SHF_WRITE)))
		return;
	for (size_t at = -section->address % sizeof(uint64_t);
	     bytes_hold(section->bytes, at, sizeof(uint64_t)); at += sizeof(uint64_t))
		add_pointer(builder, (struct slot){ .address = section->address + at,
						    .target = load_u64(section->bytes.data + at) });
}

static void add_slots(struct builder *builder)
{
	for (size_t i = 0; i < builder->linkage->slots.count; i++) {
		const struct slot *slot = &builder->linkage->slots.items[i];
		const uint64_t node = node_at(builder, slot->target, true);

		if (node != NODE_UNKNOWN)
			add_jump(builder, slot->address, node);
		else
			put(&builder->clues.referenced, slot->target);
	}
}

static void sort_edges(struct builder *builder)
{
	struct call_graph *graph = builder->graph;

	SORT_BY_ADDRESS(&graph->outgoing);
	ARRAY_RESERVE(&graph->incoming, graph->outgoing.count);
	for (size_t i = 0; i < graph->outgoing.count; i++) {
		struct edge edge = graph->outgoing.items[i];

		edge.other = edge.node;
		edge.node = graph->outgoing.items[i].other;
		if (edge.node != NODE_UNKNOWN)
			ARRAY_PUSH(&graph->incoming, edge);
		/* glibc lists all variants of memcpy and the like, but only for its own tests. */
		if (edge.kind == EDGE_ADDRESS && has(&builder->chosen, edge.node))
			*(uint64_t *)hash_table_get(&graph->taken, HASH_KEY(edge.node)) = 0;
	}
	SORT_BY_ADDRESS(&graph->incoming);
}

struct call_graph *call_graph_read(const struct program *program, const struct linkage *linkage)
{
	struct builder builder = { .graph = memory_new(1, sizeof(*builder.graph)),
				   .program = program,
				   .linkage = linkage,
				   .clues.image = program->image };

	for (size_t i = 0; i < linkage->resolvers.count; i++)
		put(&builder.resolvers, linkage->resolvers.items[i]);
	for (size_t i = 0; i < program->list.functions.count; i++) {
		if (!(program->list.functions.items[i].flags & FUNCTION_PLT))
			read_function(&builder, &program->list.functions.items[i]);
	}
	for (size_t i = 0; i < linkage->pointers.count; i++)
		add_pointer(&builder, linkage->pointers.items[i]);
	for (size_t i = 0; i < program->image->section_count; i++)
		read_data(&builder, &program->image->sections[i]);
	add_slots(&builder);
	for (size_t i = 0; i < builder.function_pointers.count; i++) {
		const struct slot *pointer = &builder.function_pointers.items[i];

		take(&builder, pointer->target,
		     pointer_calls_for_stored(&builder.clues, pointer->address));
	}
	sort_edges(&builder);
	hash_table_clear(&builder.clues.function_pointers);
	hash_table_clear(&builder.clues.other_pointers);
	hash_table_clear(&builder.clues.referenced);
	free(builder.function_pointers.items);
	hash_table_clear(&builder.resolvers);
	hash_table_clear(&builder.chosen);
	hash_table_clear(&builder.stubs);
	free(builder.precedes_frame.items);
	return builder.graph;
}

struct edges call_graph_edges(const struct edges *list, uint64_t node)
{
	const size_t first = COUNT_BELOW(list, node);
	const size_t count = COUNT_BELOW(list, node + 1) - first;

	return count && node != NODE_UNKNOWN ? (struct edges){ list->items + first, count, 0 }
					     : (struct edges){ 0 };
}

uint64_t call_graph_pointer_calls(const struct call_graph *graph, uint64_t node)
{
	const uint64_t *calls = hash_table_get(&graph->taken, HASH_KEY(node));

	return calls ? *calls : 0;
}

void call_graph_free(struct call_graph *graph)
{
	if (!graph)
		return;
	free(graph->outgoing.items);
	free(graph->incoming.items);
	hash_table_free(&graph->taken, free);
	free(graph);
}
