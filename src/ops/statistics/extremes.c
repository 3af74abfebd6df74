/* Minima and maxima, of elements or of their magnitudes, and their positions. */
#include "ops/statistics/lowerings.h"
#include "ops/statistics/terms.h"

struct search {
    struct reduction reduction;
    node_id candidates;
    weft_type type;     /* of an extreme */
    double least, most; /* what an empty search gives as a maximum and as a minimum */
};

struct extreme {
    node_id value, position;
};

static bool search_begin(struct search *search, struct weft_call *call, bool of_magnitudes)
{
    struct reduction *reduction = &search->reduction;
    if (reduction_begin(reduction, call, 1, 1, of_magnitudes ? ACCEPTS_COMPLEX : ACCEPTS_REAL) &&
        reduction->length == 0 && reduction->frame.count == NO_NODE)
        call_refuse(call, 0, "expected elements to take an extreme of, got none: the shape is %s",
                    shape_text(&reduction->shape).text);
    if (!pipeline_ok(call->pipeline))
        return false;
    weft_type type = reduction->operands[0].array->type;
    search->candidates = of_magnitudes ? magnitude_of(call->pipeline, operand_sizes(reduction, 0))
                                       : reduction_elements(reduction, 0, 0);
    bool keeps_type = type == WEFT_BOOL || (type_is_float(type) && !type_is_complex(type));
    search->type =
        keeps_type ? type : scalar_public_type(node_type(call->pipeline, search->candidates));
    search->least = of_magnitudes ? 0 : -INFINITY;
    search->most = type == WEFT_BOOL ? 1 : INFINITY;
    return pipeline_ok(call->pipeline);
}

static double identity(const struct search *search, enum combine combine)
{
    return combine == COMBINE_MAX ? search->least : search->most;
}

static node_id extreme_value(const struct search *search, enum combine combine)
{
    return reduction_joined(&search->reduction, search->candidates, combine,
                            identity(search, combine));
}

/* Elements left out take the position `last`, which wins only if no other is selected. */
static node_id or_none(const struct reduction *reduction, node_id position, double last)
{
    weft_pipeline *pipeline = reduction->pipeline;
    if (reduction->mask == NO_NODE)
        return position;
    node_id none = literal_like(pipeline, position, -1);
    if (reduction->length == 0)
        return none;
    return node_select(pipeline, node_with_literal(pipeline, PRIMITIVE_equal, position, last), none,
                       position);
}

static struct extreme found_apart(const struct search *search, enum combine combine)
{
    const struct reduction *reduction = &search->reduction;
    node_id x = reduction_masked(reduction, search->candidates, identity(search, combine));
    node_id positions =
        node_position(reduction->pipeline, SCALAR_i64, &reduction->shape, reduction->axes);
    node_id found =
        reduced_to_position(reduction, x, reduction_masked(reduction, positions, INFINITY),
                            combine == COMBINE_MIN ? COMBINE_ARGMIN : COMBINE_ARGMAX);
    struct extreme extreme = {extreme_value(search, combine)};
    extreme.position = or_none(reduction, found, INFINITY);
    return extreme;
}

enum { POSITION_BITS = 24, LAST_POSITION = (1 << POSITION_BITS) - 1 };

/* A key has a byte above its position, so one plain extreme of keys finds both. For a maximum,
 * positions count down. */
static struct extreme found_by_key(const struct search *search, enum combine combine)
{
    const struct reduction *reduction = &search->reduction;
    weft_pipeline *pipeline = reduction->pipeline;
    enum scalar_type own = node_type(pipeline, search->candidates);
    enum scalar_type type = scalar_is_signed(own) ? SCALAR_i32 : SCALAR_u32;
    node_id low = node_position(pipeline, SCALAR_i32, &reduction->shape, reduction->axes);
    low = node_wrap(pipeline, low, type);
    if (combine == COMBINE_MAX)
        low = node_binary(pipeline, PRIMITIVE_subtract, literal_like(pipeline, low, LAST_POSITION),
                          low);
    node_id high = node_wrap(pipeline, search->candidates, type);
    node_id keys = node_map(pipeline, PRIMITIVE_multiply_add, high,
                            literal_like(pipeline, high, LAST_POSITION + 1), low);
    node_id key =
        reduction_joined(reduction, keys, combine, combine == COMBINE_MAX ? -INFINITY : INFINITY);

    node_id value = node_with_literal(pipeline, PRIMITIVE_shift_right, key, POSITION_BITS);
    if (search->type == WEFT_BOOL)
        value = node_with_literal(pipeline, PRIMITIVE_minimum, value, 1);
    node_id found = node_with_literal(pipeline, PRIMITIVE_bit_and, key, LAST_POSITION);
    if (combine == COMBINE_MAX)
        found = node_with_literal(pipeline, PRIMITIVE_bit_xor, found, LAST_POSITION);
    struct extreme extreme = {node_wrap(pipeline, value, own)};
    extreme.position = or_none(reduction, node_wrap(pipeline, found, SCALAR_i64), LAST_POSITION);
    return extreme;
}

static struct extreme find_extreme(const struct search *search, enum combine combine)
{
    const struct reduction *reduction = &search->reduction;
    bool fits = scalar_size(node_type(reduction->pipeline, search->candidates)) == 1 &&
                reduction->length <= LAST_POSITION + (reduction->mask == NO_NODE);
    return (fits ? found_by_key : found_apart)(search, combine);
}

/* Fills two parts. */
static void name_extreme(struct part *parts, const struct search *search, enum combine combine,
                         const char *value_name, const char *index_name)
{
    const struct reduction *reduction = &search->reduction;
    struct extreme extreme = find_extreme(search, combine);
    parts[0] = (struct part){value_name, reduction_value(reduction, extreme.value, search->type)};
    parts[1] = (struct part){
        index_name, value_of_node(reduction->pipeline, WEFT_I64, extreme.position, NO_NODE)};
}

enum {
    WANTS_VALUE = 1,
    WANTS_INDEX = 2,
    WANTS_BOTH = WANTS_VALUE | WANTS_INDEX,
    OF_MAGNITUDES = 4
};

static weft_value lower_one_extreme(struct weft_call *call, enum combine combine, unsigned wanted)
{
    struct search search;
    if (!search_begin(&search, call, wanted & OF_MAGNITUDES))
        return call_result(call, nullptr);
    if (!(wanted & WANTS_INDEX))
        return reduction_result(&search.reduction, extreme_value(&search, combine), search.type);
    if (!(wanted & WANTS_VALUE))
        return reduction_result(&search.reduction, find_extreme(&search, combine).position,
                                WEFT_I64);
    struct part parts[2];
    name_extreme(parts, &search, combine, "value", "index");
    return reduction_parts(&search.reduction, COUNT_OF(parts), parts);
}

weft_value lower_minmax(struct weft_call *call)
{
    struct search search;
    if (!search_begin(&search, call, false))
        return call_result(call, nullptr);
    struct part parts[] = {{"min"}, {"max"}};
    for (int i = 0; i < COUNT_OF(parts); i++)
        parts[i].value = reduction_value(&search.reduction,
                                         extreme_value(&search, i == 0 ? COMBINE_MIN : COMBINE_MAX),
                                         search.type);
    return reduction_parts(&search.reduction, COUNT_OF(parts), parts);
}

weft_value lower_minmax_with_index(struct weft_call *call)
{
    struct search search;
    if (!search_begin(&search, call, false))
        return call_result(call, nullptr);
    struct part parts[4];
    name_extreme(parts, &search, COMBINE_MIN, "min", "min_index");
    name_extreme(parts + 2, &search, COMBINE_MAX, "max", "max_index");
    return reduction_parts(&search.reduction, COUNT_OF(parts), parts);
}

weft_value lower_min(struct weft_call *call)
{
    return lower_one_extreme(call, COMBINE_MIN, WANTS_VALUE);
}

weft_value lower_max(struct weft_call *call)
{
    return lower_one_extreme(call, COMBINE_MAX, WANTS_VALUE);
}

weft_value lower_argmin(struct weft_call *call)
{
    return lower_one_extreme(call, COMBINE_MIN, WANTS_INDEX);
}

weft_value lower_argmax(struct weft_call *call)
{
    return lower_one_extreme(call, COMBINE_MAX, WANTS_INDEX);
}

weft_value lower_min_with_index(struct weft_call *call)
{
    return lower_one_extreme(call, COMBINE_MIN, WANTS_BOTH);
}

weft_value lower_max_with_index(struct weft_call *call)
{
    return lower_one_extreme(call, COMBINE_MAX, WANTS_BOTH);
}

weft_value lower_min_abs(struct weft_call *call)
{
    return lower_one_extreme(call, COMBINE_MIN, WANTS_VALUE | OF_MAGNITUDES);
}

weft_value lower_max_abs(struct weft_call *call)
{
    return lower_one_extreme(call, COMBINE_MAX, WANTS_VALUE | OF_MAGNITUDES);
}

weft_value lower_min_abs_with_index(struct weft_call *call)
{
    return lower_one_extreme(call, COMBINE_MIN, WANTS_BOTH | OF_MAGNITUDES);
}

weft_value lower_max_abs_with_index(struct weft_call *call)
{
    return lower_one_extreme(call, COMBINE_MAX, WANTS_BOTH | OF_MAGNITUDES);
}
