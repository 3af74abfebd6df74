/* Reductions, scans and histograms: the body feeds an accumulator, and the finish reads it. */
#include <string.h>

#include "plan/draft.h"

enum { LONGEST_INLINE_REDUCTION = 8 };

static int64_t reduced_length(const struct node *node, const struct shape *source)
{
    int64_t length = 1;
    for (int axis = 0; axis < source->rank; axis++)
        length *= node->axes >> axis & 1 ? source->sizes[axis] : 1;
    return length;
}

/* The operand's mapping, with the reduced axes left for the caller to set. */
static struct mapping kept_mapping(const struct mapping *outer, const struct node *node,
                                   const struct shape *source)
{
    struct mapping mapping = {};
    for (int axis = 0, kept = 0; axis < source->rank; axis++)
        if (node->kind == NODE_SCAN || !(node->axes >> axis & 1))
            mapping.of[axis] = outer->of[kept++];
    return mapping;
}

/* Lowers operand `operand` of a reduction at the `index`th of the elements that it joins. */
static int32_t lower_element(struct draft *draft, struct context context, const struct node *node,
                             int operand, int64_t index)
{
    const struct shape *shape = &planned_node(draft->planner, node->operands[0])->shape;
    struct mapping mapping = kept_mapping(&draft->mappings[context.mapping], node, shape);
    for (int axis = (int)shape->rank - 1; axis >= 0; axis--) {
        if (node->axes >> axis & 1) {
            mapping.of[axis].axis = NO_AXIS;
            mapping.of[axis].fixed = index % shape->sizes[axis];
            index /= shape->sizes[axis];
        }
    }
    node_id id = node->operands[operand];
    return lower(draft, context_beneath(draft, context, id, &mapping), id);
}

static int32_t emit_identity(struct draft *draft, int32_t layer, enum combine combine,
                             enum scalar_type type)
{
    struct instruction identity = instruction_of(DO_LITERAL, type);
    identity.literal = scalar_identity(combine, type);
    return draft_emit(draft, layer, &identity);
}

/* A reduction of a few elements, such as a pixel's channels, is only a map. */
static int32_t lower_inline(struct draft *draft, struct context context, const struct node *node,
                            enum combine combine, enum scalar_type type)
{
    const struct node *source = planned_node(draft->planner, node->operands[0]);
    int32_t total = emit_identity(draft, context.layer, combine, type);
    for (int64_t i = 0; i < reduced_length(node, &source->shape); i++) {
        struct instruction widen = instruction_of(DO_CONVERT, type);
        widen.operands[0] = lower_element(draft, context, node, 0, i);
        int32_t element =
            source->type == type ? widen.operands[0] : draft_emit(draft, context.layer, &widen);
        total = draft_primitive(draft, context.layer, combine_primitive(combine), type,
                                (int32_t[3]){total, element});
    }
    return total;
}

/* The least position among the elements that equal their extreme, or are NaN as it then is. */
static int32_t lower_inline_position(struct draft *draft, struct context context,
                                     const struct node *node)
{
    const struct node *source = planned_node(draft->planner, node->operands[0]);
    int32_t layer = context.layer;
    int32_t extreme =
        lower_inline(draft, context, node,
                     node->combine == COMBINE_ARGMIN ? COMBINE_MIN : COMBINE_MAX, source->type);
    int32_t none = emit_identity(draft, layer, COMBINE_MIN, node->type), found = none;
    for (int64_t i = 0; i < reduced_length(node, &source->shape); i++) {
        int32_t element = lower_element(draft, context, node, 0, i);
        int32_t ties = draft_primitive(draft, layer, PRIMITIVE_equal, SCALAR_u8,
                                       (int32_t[3]){element, extreme});
        if (scalar_is_float(source->type)) {
            int32_t is_nan = draft_primitive(draft, layer, PRIMITIVE_not_equal, SCALAR_u8,
                                             (int32_t[3]){element, element});
            ties = draft_primitive(draft, layer, PRIMITIVE_bit_or, SCALAR_u8,
                                   (int32_t[3]){ties, is_nan});
        }
        int32_t position = lower_element(draft, context, node, 1, i);
        int32_t candidate = draft_primitive(draft, layer, PRIMITIVE_select, node->type,
                                            (int32_t[3]){ties, position, none});
        found = draft_primitive(draft, layer, PRIMITIVE_minimum, node->type,
                                (int32_t[3]){found, candidate});
    }
    return found;
}

static bool same_domain(const struct planner *planner, const struct node *a, const struct node *b)
{
    const struct shape *of_a = &planned_node(planner, a->operands[0])->shape;
    const struct shape *of_b = &planned_node(planner, b->operands[0])->shape;
    return a->kind == b->kind && a->axes == b->axes && a->index == b->index &&
           shape_length(&a->shape) == shape_length(&b->shape) && of_a->rank == of_b->rank &&
           memcmp(of_a->sizes, of_b->sizes, (size_t)of_a->rank * sizeof of_a->sizes[0]) == 0;
}

static bool only_counts(const struct planner *planner, const struct node *node)
{
    if (node->kind != NODE_HISTOGRAM || node->combine != COMBINE_ADD)
        return false;
    const struct node *weights = planned_node(planner, node->operands[1]);
    return weights->kind == NODE_LITERAL && weights->literal.bits == 1;
}

/* The first (0) or the end (1) of the counters that make up a histogram's bin. */
static int32_t lower_range(struct draft *draft, struct context context, const struct node *node,
                           int side)
{
    struct mapping mapping = draft->mappings[context.mapping];
    mapping.of[node->shape.rank] = (struct coordinate){.axis = NO_AXIS, .fixed = side};
    return lower(draft, context_beneath(draft, context, node->operands[2], &mapping),
                 node->operands[2]);
}

/* An unrolled axis that is reduced feeds the accumulator once for each channel. */
static struct feeds lower_feeds(struct draft *draft, struct context context,
                                const struct node *node)
{
    const struct shape *source = &planned_node(draft->planner, node->operands[0])->shape;
    struct mapping mapping = kept_mapping(&draft->mappings[context.mapping], node, source);
    struct feeds feeds = {.count = 1};
    struct coordinate *channel = nullptr;
    for (int axis = 0; axis < source->rank; axis++) {
        if (!(node->axes >> axis & 1))
            continue;
        mapping.of[axis].axis = context.sink->domain_axis[axis];
        if (mapping.of[axis].axis == UNROLLED) {
            channel = &mapping.of[axis];
            channel->axis = NO_AXIS;
            feeds.count = (int32_t)source->sizes[axis];
        }
    }
    context.layer = BODY;
    for (int32_t i = 0; i < feeds.count; i++) {
        if (channel)
            channel->fixed = i;
        int32_t *lowered[] = {&feeds.values[i], &feeds.positions[i]};
        for (int k = 0; k < 2; k++) {
            node_id operand =
                k == 1 && only_counts(draft->planner, node) ? NO_NODE : node->operands[k];
            *lowered[k] =
                operand == NO_NODE
                    ? -1
                    : lower(draft, context_beneath(draft, context, operand, &mapping), operand);
        }
    }
    return feeds;
}

static int32_t find_or_add_accumulator(struct draft *draft, struct accumulator accumulator,
                                       const struct feeds *feeds)
{
    for (int32_t i = 0; i < draft->accumulator_count; i++)
        if (memcmp(&draft->accumulators[i], &accumulator, sizeof accumulator) == 0 &&
            memcmp(&draft->feeds[i], feeds, sizeof *feeds) == 0)
            return i;
    if (!draft_has_room(draft, draft->accumulator_count, MAX_ACCUMULATORS))
        return 0;
    struct instruction feed = instruction_of(DO_ACCUMULATE, accumulator.operand_type);
    feed.source = draft->accumulator_count;
    for (int32_t i = 0; i < feeds->count; i++) {
        feed.operands[0] = feeds->values[i];
        feed.operands[1] = feeds->positions[i];
        draft_emit(draft, BODY, &feed);
    }
    draft->accumulators[feed.source] = accumulator;
    draft->feeds[feed.source] = *feeds;
    return draft->accumulator_count++;
}

int32_t lower_total(struct draft *draft, struct context context, node_id id)
{
    const struct node *node = planned_node(draft->planner, id);
    const struct node *source = planned_node(draft->planner, node->operands[0]);
    if (node->kind == NODE_REDUCE &&
        reduced_length(node, &source->shape) <= LONGEST_INLINE_REDUCTION)
        return node->combine < COMBINE_ARGMIN
                   ? lower_inline(draft, context, node, node->combine, node->type)
                   : lower_inline_position(draft, context, node);
    if (context.barrier != NO_NODE)
        return draft_block(draft, context, id,
                           "a reduction or a scan must end before this is used");
    if (context.sink->total == NO_NODE) {
        draft->culprit = id;
        return draft_refuse(draft, NEEDS_TOTAL);
    }
    if (!same_domain(draft->planner, node, planned_node(draft->planner, context.sink->total)))
        return draft_block(draft, context, id, "it meets a reduction or a scan of another shape");

    struct feeds feeds = lower_feeds(draft, context, node);
    struct instruction total = instruction_of(DO_TOTAL, node->type);
    total.source = find_or_add_accumulator(
        draft, (struct accumulator){node->combine, source->type, node->type}, &feeds);
    for (int side = 0; side < 2 && node->operands[2] != NO_NODE; side++)
        total.operands[side] = lower_range(draft, context, node, side);
    return draft_emit(draft, FINISH, &total);
}
