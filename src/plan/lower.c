/* Lowers a node, at a mapping, to the instructions of a layer. Index changes leave no instruction:
 * they change the mapping at which their operand is lowered, and so end up in the accesses. */
#include "plan/draft.h"

struct context context_beneath(struct draft *draft, struct context context, node_id operand,
                               const struct mapping *mapping)
{
    context.mapping = draft_mapping(draft, mapping);
    /* Items of mixed sizes have no layout to be stored in. */
    if (planned_node(draft->planner, operand)->batch < 0)
        context.barrier = operand;
    return context;
}

static int32_t emit_access(struct draft *draft, struct context context,
                           struct instruction instruction, const struct placement *placement,
                           const struct shape *shape)
{
    draft_access(draft, context, placement, shape, &instruction);
    return draft_emit(draft, context.layer, &instruction);
}

bool find_in_memory(struct planner *planner, node_id id, bool may_be_temporary,
                    struct placement *placement)
{
    const struct node *node = planned_node(planner, id);
    int64_t size = scalar_size(node->type);
    if (may_be_temporary && planner->nodes[id].cut) {
        *placement = placement_packed(planner->nodes[id].temporary, &node->shape, size);
    } else if (node->kind == NODE_TABLE) {
        *placement = placement_packed(table_of_literal(planner, id), &node->shape, size);
    } else if (node->kind == NODE_INPUT) {
        *placement =
            placement_of_view(node->index, &planner->graph->inputs[node->index], node->offset);
        if (placement->mixed) {
            *placement = placement_reshaped(placement, &node->shape);
            placement->strides[1] = 1;
        }
    } else {
        return false;
    }
    return true;
}

static int32_t lower_reshape(struct draft *draft, struct context context, const struct node *node)
{
    node_id operand = node->operands[0];
    struct placement placement;
    if (!find_in_memory(draft->planner, operand, true, &placement) ||
        !placement_is_packed(&placement, &planned_node(draft->planner, operand)->shape)) {
        context.barrier = operand;
        return draft_block(draft, context, operand, "a reshape needs its elements packed");
    }
    placement = placement_reshaped(&placement, &node->shape);
    return emit_access(draft, context, instruction_of(DO_LOAD, node->type), &placement,
                       &node->shape);
}

int32_t lower_position(struct draft *draft, struct context context, enum scalar_type type,
                       const struct shape *shape, const int64_t *steps)
{
    struct placement placement = {.buffer = NO_BUFFER};
    for (int axis = 0; axis < shape->rank; axis++)
        placement.strides[axis] = steps[axis];
    return emit_access(draft, context, instruction_of(DO_POSITION, type), &placement, shape);
}

static int32_t lower_index(struct draft *draft, struct context context, node_id id)
{
    const struct node *node = planned_node(draft->planner, id);
    const struct shape *source = &planned_node(draft->planner, node->operands[0])->shape;
    const struct axis_index *indices = node_details(draft->planner->graph, node);
    struct mapping mapping = {};
    for (int axis = 0; axis < source->rank; axis++) {
        const struct axis_index *index = &indices[axis];
        mapping.of[axis].axis = NO_AXIS;
        if (index->from != NO_AXIS)
            mapping.of[axis] = draft->mappings[context.mapping].of[index->from];
        struct link link = {index->scale, index->offset, source->sizes[axis], index->shift,
                            index->border};
        if (!coordinate_follow(&mapping.of[axis], link))
            return draft_block(draft, context, id, "too many borders lie on one axis");
        if (draft_sees_blocks(draft, context.layer))
            coordinate_drop_idle_border(draft, &mapping.of[axis]);
    }
    return lower(draft, context_beneath(draft, context, node->operands[0], &mapping),
                 node->operands[0]);
}

static int32_t lower_stack(struct draft *draft, struct context context, const struct node *node)
{
    const node_id *operands = node_details(draft->planner->graph, node);
    const struct mapping *outer = &draft->mappings[context.mapping];
    struct mapping mapping = {};
    for (int axis = 0; axis + 1 < node->shape.rank; axis++)
        mapping.of[axis] = outer->of[axis + (axis >= node->axis)];
    bool fixed = outer->of[node->axis].axis == NO_AXIS;
    node_id first = operands[fixed ? outer->of[node->axis].fixed : 0];
    int32_t chosen = lower(draft, context_beneath(draft, context, first, &mapping), first);

    int64_t steps[WEFT_MAX_RANK] = {};
    steps[node->axis] = 1;
    for (int32_t i = 1; !fixed && i < node->shape.sizes[node->axis]; i++) {
        draft->chooses_from_stack = true;
        struct instruction number = instruction_of(DO_LITERAL, SCALAR_i32);
        number.literal.as_i32 = i;
        int32_t compared[3] = {lower_position(draft, context, SCALAR_i32, &node->shape, steps)};
        compared[1] = draft_emit(draft, context.layer, &number);
        int32_t choice[3] = {
            draft_primitive(draft, context.layer, PRIMITIVE_equal, SCALAR_u8, compared), 0, chosen};
        choice[1] =
            lower(draft, context_beneath(draft, context, operands[i], &mapping), operands[i]);
        chosen = draft_primitive(draft, context.layer, PRIMITIVE_select, node->type, choice);
    }
    return chosen;
}

static int32_t emit_with_operands(struct draft *draft, struct context context,
                                  const struct node *node, struct instruction instruction)
{
    bool folds = draft_sees_blocks(draft, context.layer);
    bool selects = instruction.kind == DO_PRIMITIVE && instruction.primitive == PRIMITIVE_select;
    for (int i = 0; i < 3 && node->operands[i] != NO_NODE; i++) {
        instruction.operands[i] = lower(draft, context, node->operands[i]);
        const struct instruction *first =
            &draft->layers[context.layer].instructions[instruction.operands[0]];
        if (folds && selects && draft->verdict == FITS && first->kind == DO_LITERAL) {
            draft->has_folded = true;
            return lower(draft, context, node->operands[first->literal.as_u8 ? 1 : 2]);
        }
    }
    if (folds)
        draft_fold(draft, &instruction);
    return draft_emit(draft, context.layer, &instruction);
}

static int32_t lower_pattern(struct draft *draft, struct context context, node_id id)
{
    const struct node *node = planned_node(draft->planner, id);
    struct instruction instruction = instruction_of(DO_LOAD, node->type);
    struct placement placement;
    /* A sink computes its own node, even if a temporary holds that too. */
    bool may_be_temporary = id != context.sink->node || context.sink->copied;
    if (find_in_memory(draft->planner, id, may_be_temporary, &placement))
        return emit_access(draft, context, instruction, &placement, &node->shape);

    switch (node->kind) {
    case NODE_LITERAL:
        instruction.kind = DO_LITERAL;
        instruction.literal = node->literal;
        break;
    case NODE_PARAMETER:
        instruction.kind = DO_PARAMETER;
        instruction.source = node->index;
        break;
    case NODE_MAP:
        instruction.kind = DO_PRIMITIVE;
        instruction.primitive = node->primitive;
        break;
    case NODE_CONVERT:
        instruction.kind = DO_CONVERT;
        break;
    case NODE_WRAP:
        instruction.kind = DO_WRAP;
        break;
    case NODE_POSITION:
        return lower_position(draft, context, node->type, &node->shape,
                              node_details(draft->planner->graph, node));
    case NODE_GATHER:
        return lower_gather(draft, context, id);
    case NODE_INDEX:
        return lower_index(draft, context, id);
    case NODE_STACK:
        return lower_stack(draft, context, node);
    case NODE_RESHAPE:
        return lower_reshape(draft, context, node);
    case NODE_WINDOW:
        return lower_window(draft, context, id);
    case NODE_SWEEP:
        return lower_sweep(draft, context, id);
    case NODE_REDUCE:
    case NODE_SCAN:
    case NODE_HISTOGRAM:
        return lower_total(draft, context, id);
    default:
        context.barrier = id;
        return draft_block(draft, context, id, "a selection's places depend on the data");
    }
    return emit_with_operands(draft, context, node, instruction);
}

/* The slot that holds this lowering, or the free one where it belongs. */
static struct memo *find_memo(struct draft *draft, struct context context, node_id id)
{
    uint32_t slot = (uint32_t)id * 61 + (uint32_t)context.mapping * 7 + (uint32_t)context.layer;
    for (;; slot++) {
        struct memo *memo = &draft->memos[slot % MEMO_SLOTS];
        if (memo->attempt != draft->attempt ||
            (memo->node == id && memo->layer == context.layer && memo->mapping == context.mapping))
            return memo;
    }
}

int32_t lower(struct draft *draft, struct context context, node_id id)
{
    const struct memo *known = find_memo(draft, context, id);
    if (known->attempt == draft->attempt)
        return known->instruction;
    if (!draft_has_room(draft, context.depth++, MAX_DEPTH) ||
        !draft_has_room(draft, draft->visit_count, MAX_VISITS))
        return 0;
    draft->visits[draft->visit_count++] = id;
    int32_t instruction = lower_pattern(draft, context, id);
    *find_memo(draft, context, id) = (struct memo){draft->attempt, id, (int16_t)context.layer,
                                                   (int16_t)context.mapping, instruction};
    return instruction;
}

static void lower_store(struct draft *draft, struct context context)
{
    const struct sink *sink = context.sink;
    const struct node *node = planned_node(draft->planner, sink->node);
    struct instruction store = instruction_of(DO_STORE, node->type);
    if (sink_shape(draft->planner, sink) == &node->shape) {
        store.operands[0] = lower(draft, context, sink->node);
        emit_access(draft, context, store, &sink->destination, &node->shape);
        return;
    }
    store.kind = DO_SCATTER;
    store.stride = node->shape.rank ? sink->destination.strides[0] : 0;
    store.limit = shape_length(&node->shape);
    draft_access(draft, context, &sink->destination, &(struct shape){}, &store);
    emit_with_operands(draft, context, node, store);
}

static uint32_t reduced_axes(const struct draft *draft, const struct sink *sink)
{
    bool drops = sink->domain.kind == STAGE_REDUCE || sink->domain.kind == STAGE_HISTOGRAM;
    return drops ? planned_node(draft->planner, sink->total)->axes : 0;
}

/* Where the sink's element at that place in the block is evaluated. */
static struct mapping mapping_of_sink(const struct draft *draft, const struct sink *sink,
                                      struct block place, int64_t channel)
{
    uint32_t dropped = reduced_axes(draft, sink);
    struct block block = block_of(&draft->domain, sink);
    struct mapping mapping = {};
    int kept = 0;
    for (int axis = 0; axis < sink_body_shape(draft->planner, sink)->rank; axis++) {
        if (dropped >> axis & 1)
            continue;
        struct coordinate *coordinate = &mapping.of[kept++];
        coordinate->axis = sink->domain_axis[axis];
        if (coordinate->axis == UNROLLED)
            *coordinate = (struct coordinate){.axis = NO_AXIS, .fixed = channel};
        else if (coordinate->axis == draft->domain.rank - 1)
            coordinate_follow(coordinate, (struct link){block.width, place.width});
        else if (coordinate->axis == draft->domain.rank - 2)
            coordinate_follow(coordinate, (struct link){block.height, place.height});
    }
    if (sink->domain.kind == STAGE_HISTOGRAM)
        mapping.of[kept].axis = draft->domain.rank - 1;
    return mapping;
}

static int64_t unrolled_channels(const struct draft *draft, const struct sink *sink)
{
    const struct shape *body = sink_body_shape(draft->planner, sink);
    uint32_t dropped = reduced_axes(draft, sink);
    for (int axis = 0; axis < body->rank; axis++)
        if (sink->domain_axis[axis] == UNROLLED && !(dropped >> axis & 1))
            return body->sizes[axis];
    return 1;
}

void lower_sink(struct draft *draft, const struct sink *sink)
{
    struct block block = block_of(&draft->domain, sink);
    if (block.height > TALLEST_BLOCK || block.width > WIDEST_BLOCK) {
        draft_refuse(draft, TOO_LARGE);
        return;
    }
    int64_t channels = unrolled_channels(draft, sink);
    for (int64_t i = 0; i < block.height * block.width * channels && draft->verdict == FITS; i++) {
        struct block place = {i / channels / block.width, i / channels % block.width};
        struct mapping mapping = mapping_of_sink(draft, sink, place, i % channels);
        lower_store(draft, (struct context){.sink = sink,
                                            .layer = sink->total == NO_NODE ? BODY : FINISH,
                                            .mapping = draft_mapping(draft, &mapping),
                                            .barrier = NO_NODE});
    }
}
