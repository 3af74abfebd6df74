/* Windows and sweeps: each lowers its operand into a layer of its own. */
#include <string.h>

#include "plan/draft.h"

/* Whether the layer and the stage can read neighbours at all; blocks if not. */
static bool may_read_neighbours(struct draft *draft, struct context context, node_id id)
{
    if (draft->domain.kind == STAGE_SCAN)
        draft_block(draft, context, id, "a scan cannot share a pass with a window or a resampling");
    else if (draft->domain.kind == STAGE_HISTOGRAM)
        draft_block(draft, context, id,
                    "a histogram cannot share a pass with a window or a resampling");
    else if (draft->layers[context.layer].layer.kind == LAYER_FINISH)
        draft_block(draft, context, id, "it meets the result of a reduction");
    return draft->verdict == FITS;
}

static bool may_be_y_or_x(const struct draft *draft, int64_t axis)
{
    return axis == NO_AXIS || axis >= draft->domain.group_rank;
}

/* The domain's axes `y` and `x`, either of which may be absent, should be its last two. They are
 * made so if nothing else has claimed those places. */
static int32_t ask_for_axes(struct draft *draft, struct context context, node_id id, int64_t y,
                            int64_t x)
{
    bool claimed =
        context.sink->y_axis != NO_AXIS || context.sink->x_axis != NO_AXIS || !draft_is_flat(draft);
    if (!may_be_y_or_x(draft, y) || !may_be_y_or_x(draft, x))
        return draft_block(draft, context, id, "the reduction keeps an axis that it runs along");
    if (claimed || (y == NO_AXIS && x == NO_AXIS))
        return draft_block(draft, context, id, "its rows and columns are rearranged afterwards");
    draft->wanted_y = (int32_t)y;
    draft->wanted_x = (int32_t)x;
    return draft_refuse(draft, NEEDS_AXES);
}

/* Reduces a coordinate that is only moved along its axis to that move, and gives the bounds of an
 * axis of `length` in the stage's coordinates. False for any other change. */
static bool reduce_to_move(struct coordinate *coordinate, int64_t length, struct range *bounds)
{
    int64_t offset = 0;
    for (int i = 0; i < coordinate->chain.count; i++) {
        const struct link *link = &coordinate->chain.links[i];
        if (link->scale != 1 || link->shift != 0 ||
            (link->border != BORDER_NONE && link->border != BORDER_UNUSED))
            return false;
        offset += link->offset;
    }
    *bounds = (struct range){-offset, length - offset};
    coordinate->chain = (struct chain){};
    return coordinate->axis != NO_AXIS &&
           coordinate_follow(coordinate, (struct link){.scale = 1, .offset = offset});
}

static int32_t windowed_layer(struct draft *draft, node_id operand, struct range y, struct range x,
                              enum border border)
{
    for (int32_t i = 0; i < draft->layer_count; i++) {
        const struct layer *layer = &draft->layers[i].layer;
        if (layer->kind == LAYER_WINDOWED && draft->layers[i].node == operand &&
            layer->border == border && memcmp(&layer->y, &y, sizeof y) == 0 &&
            memcmp(&layer->x, &x, sizeof x) == 0)
            return i;
    }
    int32_t added = draft_add_layer(draft, LAYER_WINDOWED, y, x);
    draft->layers[added].node = operand;
    draft->layers[added].layer.border = border;
    return added;
}

int32_t lower_window(struct draft *draft, struct context context, node_id id)
{
    const struct node *node = planned_node(draft->planner, id);
    const struct window *window = node_details(draft->planner->graph, node);
    if (!may_read_neighbours(draft, context, id))
        return 0;
    if (draft->layers[context.layer].layer.kind == LAYER_SWEPT)
        return draft_block(draft, context, id,
                           "a resampling or a large window would compute this window many times");
    context.halo_y += window->height / 2;
    context.halo_x += window->width / 2;
    if (context.halo_y > MAX_HALO || context.halo_x > MAX_HALO)
        return draft_block(draft, context, id, "the windows' halo would cost more than a pass");

    struct mapping mapping = draft->mappings[context.mapping];
    struct coordinate *y = &mapping.of[window->y_axis];
    struct coordinate *x = &mapping.of[window->x_axis];
    struct range rows = draft->layers[context.layer].layer.y;
    struct range columns;
    bool on_signal = y->axis == NO_AXIS && window->height == 1;
    if ((!on_signal && !reduce_to_move(y, node->shape.sizes[window->y_axis], &rows)) ||
        !reduce_to_move(x, node->shape.sizes[window->x_axis], &columns))
        return draft_block(draft, context, id, "a window's result is flipped, spread or folded");
    if ((!on_signal && y->axis != draft->domain.rank - 2) || x->axis != draft->domain.rank - 1)
        return ask_for_axes(draft, context, id, y->axis, x->axis);

    struct context beneath = context_beneath(draft, context, node->operands[0], &mapping);
    beneath.layer = windowed_layer(draft, node->operands[0], rows, columns, window->border);
    struct instruction instruction = instruction_of(DO_WINDOW, node->type);
    instruction.window = window;
    instruction.combine = node->combine;
    instruction.source = beneath.layer;
    instruction.part = draft_result(draft, beneath.layer, lower(draft, beneath, node->operands[0]));
    return draft_emit(draft, context.layer, &instruction);
}

/* The channels of one node share a sweep. */
static int32_t find_or_add_sweep(struct draft *draft, int32_t reader, struct sweep sweep,
                                 node_id operand)
{
    struct layer *layer = &draft->layers[reader].layer;
    for (int32_t i = 0; i < layer->sweep_count; i++) {
        const struct sweep *other = &layer->sweeps[i];
        if (other->spans == sweep.spans && other->along_x == sweep.along_x &&
            memcmp(&other->chain, &sweep.chain, sizeof sweep.chain) == 0 &&
            memcmp(&other->rows, &sweep.rows, sizeof sweep.rows) == 0 &&
            memcmp(&other->item, &sweep.item, sizeof sweep.item) == 0)
            return i;
    }
    struct range source = {0, sweep.source_length};
    sweep.layer = draft_add_layer(draft, LAYER_SWEPT, sweep.along_x ? layer->y : source,
                                  sweep.along_x ? source : layer->x);
    if (!draft_has_room(draft, layer->sweep_count, MAX_SWEEPS))
        return 0;
    draft->layers[sweep.layer].node = operand;
    draft->layers[sweep.layer].under_x = sweep.along_x;
    layer->sweeps[layer->sweep_count] = sweep;
    return layer->sweep_count++;
}

static struct sweep describe_sweep(struct draft *draft, const struct mapping *mapping, node_id id)
{
    struct planner *planner = draft->planner;
    const struct node *node = planned_node(planner, id);
    const struct node *source = planned_node(planner, node->operands[0]);
    const struct sweep_rule *rule = node_details(planner->graph, node);
    tables_of_sweep(planner, id);
    struct sweep sweep = {.along_x = mapping->of[node->axis].axis == draft->domain.rank - 1,
                          .weighted = rule->weighted,
                          .combine = node->combine,
                          .type = node->type,
                          .spans = planner->nodes[id].table,
                          .weights = planner->nodes[id].weights,
                          .weight_step = planner->nodes[id].weight_step,
                          .longest = planner->nodes[id].longest,
                          .length = node->shape.sizes[node->axis],
                          .source_length = source->shape.sizes[node->axis],
                          .chain = mapping->of[node->axis].chain};
    for (int axis = 0; sweep.along_x && axis < node->shape.rank; axis++)
        if (mapping->of[axis].axis == draft->domain.rank - 2)
            sweep.rows = mapping->of[axis].chain;
    if (source->batch >= 0)
        sweep.item = item_choice_of(&mapping->of[0]);
    return sweep;
}

static int64_t domain_axis_of_role(const struct mapping *mapping, const struct shape *shape,
                                   char role)
{
    int axis = shape_axis(shape, role);
    return axis == NO_AXIS ? NO_AXIS : mapping->of[axis].axis;
}

int32_t lower_sweep(struct draft *draft, struct context context, node_id id)
{
    const struct node *node = planned_node(draft->planner, id);
    const struct draft_layer *reader = &draft->layers[context.layer];
    struct mapping mapping = draft->mappings[context.mapping];
    int64_t axis = mapping.of[node->axis].axis;
    bool along_y = node->shape.roles[node->axis] == 'H';
    if (!may_read_neighbours(draft, context, id))
        return 0;
    if (reader->layer.kind == LAYER_SWEPT && !(reader->under_x && along_y))
        return draft_block(draft, context, id,
                           "one resampling or large window would compute another many times");
    int64_t y = along_y ? axis : domain_axis_of_role(&mapping, &node->shape, 'H');
    int64_t x = along_y ? domain_axis_of_role(&mapping, &node->shape, 'W') : axis;
    if (axis == NO_AXIS)
        return draft_block(draft, context, id, "only one line of it is used");
    if ((y != NO_AXIS && y != draft->domain.rank - 2) ||
        (x != NO_AXIS && x != draft->domain.rank - 1))
        return ask_for_axes(draft, context, id, y, x);

    struct instruction instruction = instruction_of(DO_SWEEP, node->type);
    node_id operand = node->operands[0];
    instruction.source =
        find_or_add_sweep(draft, context.layer, describe_sweep(draft, &mapping, id), operand);
    if (draft->verdict != FITS)
        return 0;
    if (context.barrier == NO_NODE)
        context.barrier = id;
    mapping.of[node->axis].chain = (struct chain){};
    struct context beneath = context_beneath(draft, context, operand, &mapping);
    beneath.layer = reader->sweeps[instruction.source].layer;
    instruction.part = draft_result(draft, beneath.layer, lower(draft, beneath, operand));
    return draft_emit(draft, context.layer, &instruction);
}
