/* Curves through levels. */
#include "ops/lookup/entries.h"
#include "ops/number.h"
#include "ops/reindex.h"
#include "ops/search.h"
#include "weft/lookup.h"

enum { X, LEVELS, VALUES, CURVE, KEEP_OUTSIDE, TYPE, ROUNDING, ROUND_RISE, KEEP_ALPHA };

/* A table of all 2^16 results is worth its stage, and its misses in a GPU's first cache, for many
 * elements and a long search. */
enum { FEW_LEVELS = 16, FEW_ELEMENTS = 1 << 18 };

struct curve {
    weft_pipeline *pipeline;
    node_id levels, values;
    int64_t rows; /* of those tables; 0 if neither has any */
    enum scalar_type work;
    weft_interp_curve kind;
    struct format format;
    bool keep_outside, round_rise;
    bool is_tabulated; /* x is every value of its type, and not the data */
};

/* The numbers below `count`, in each row of the curve's tables. */
static node_id every_index(const struct curve *curve, int64_t count)
{
    struct shape shape =
        curve->rows ? (struct shape){2, {curve->rows, count}, "C_"} : signal_shape(count);
    return node_coordinate(curve->pipeline, &shape, (int)shape.rank - 1);
}

static node_id entry(const struct curve *curve, node_id table, node_id index, int offset)
{
    if (offset)
        index = node_with_literal(curve->pipeline, PRIMITIVE_add, index, offset);
    return node_convert(curve->pipeline, entries_at(curve->pipeline, table, index), curve->work);
}

/* The index of the last level that is not above x, or 0. The search may stop one short of the
 * last level, or go beyond it to indices that stand for it. */
static node_id interval_of(const struct curve *curve, node_id x)
{
    weft_pipeline *pipeline = curve->pipeline;
    bool has_rows = node_at(pipeline, curve->levels)->shape.rank == 2;
    struct sorted_table table = {
        curve->levels, has_rows ? axis_bit(channel_axis(&node_at(pipeline, x)->shape)) : 0,
        curve->work, 0, entry_count(pipeline, curve->levels) - 2};
    return node_search(pipeline, table, x);
}

static node_id difference(weft_pipeline *pipeline, node_id a, node_id b)
{
    return node_binary(pipeline, PRIMITIVE_subtract, a, b);
}

/* The table's change over the interval that lies `offset` after `index`. */
static node_id change(const struct curve *curve, node_id table, node_id index, int offset)
{
    node_id end = entry(curve, table, index, offset + 1);
    return difference(curve->pipeline, end, entry(curve, table, index, offset));
}

/* One end's equation for a natural spline: diagonal * own + other = kink, where `own` and `other`
 * are the second derivatives at the interval's ends, times its width squared over 6. */
struct spline_end {
    node_id diagonal, kink;
};

/* `side` is -1 or 1. A missing or empty neighbour continues the interval in a straight line. */
static struct spline_end spline_end_of(const struct curve *curve, node_id index, int side)
{
    weft_pipeline *pipeline = curve->pipeline;
    node_id width = change(curve, curve->levels, index, 0);
    node_id rise = change(curve, curve->values, index, 0);
    node_id beside = change(curve, curve->levels, index, side);
    node_id exists = node_nonzero(pipeline, beside);
    node_id ratio = node_binary(pipeline, PRIMITIVE_divide, beside, width);
    ratio = node_select(pipeline, exists, ratio, literal_like(pipeline, ratio, 1));
    node_id scaled =
        node_binary(pipeline, PRIMITIVE_divide, change(curve, curve->values, index, side), ratio);
    scaled = node_select(pipeline, exists, scaled, rise);
    node_id two = literal_like(pipeline, ratio, 2);
    return (struct spline_end){node_map(pipeline, PRIMITIVE_multiply_add, ratio, two, two),
                               side < 0 ? difference(pipeline, rise, scaled)
                                        : difference(pipeline, scaled, rise)};
}

/* The rise's coefficients of t, t^2 and t^3, where t runs from 0 to 1 over the interval. */
static void cubic_coefficients(const struct curve *curve, node_id index, node_id coefficients[3])
{
    weft_pipeline *pipeline = curve->pipeline;
    struct spline_end ends[2];
    for (int i = 0; i < 2; i++)
        ends[i] = spline_end_of(curve, index, 2 * i - 1);
    node_id determinant = node_map(pipeline, PRIMITIVE_multiply_add, ends[0].diagonal,
                                   ends[1].diagonal, literal_like(pipeline, ends[0].kink, -1));
    node_id bends[2];
    for (int i = 0; i < 2; i++) {
        node_id product =
            node_binary(pipeline, PRIMITIVE_multiply, ends[1 - i].diagonal, ends[i].kink);
        bends[i] = node_binary(pipeline, PRIMITIVE_divide,
                               difference(pipeline, product, ends[1 - i].kink), determinant);
    }
    coefficients[2] = difference(pipeline, bends[1], bends[0]);
    coefficients[1] = node_with_literal(pipeline, PRIMITIVE_multiply, bends[0], 3);
    coefficients[0] = difference(pipeline, change(curve, curve->values, index, 0), coefficients[1]);
    coefficients[0] = difference(pipeline, coefficients[0], coefficients[2]);
}

static node_id cubic_rise(const struct curve *curve, node_id index, node_id t)
{
    weft_pipeline *pipeline = curve->pipeline;
    node_id coefficients[3];
    cubic_coefficients(
        curve,
        curve->is_tabulated ? index : every_index(curve, entry_count(pipeline, curve->levels)),
        coefficients);
    if (!curve->is_tabulated) {
        node_id table = node_stack(pipeline, coefficients, 3, 0, '_');
        for (int i = 0; i < 3; i++)
            coefficients[i] = entries_at(pipeline, node_taken(pipeline, table, 0, i), index);
    }
    node_id sum = node_map(pipeline, PRIMITIVE_multiply_add, coefficients[2], t, coefficients[1]);
    sum = node_map(pipeline, PRIMITIVE_multiply_add, sum, t, coefficients[0]);
    return node_binary(pipeline, PRIMITIVE_multiply, sum, t);
}

/* The curve at `run` past the interval's first level, less its value there. */
static node_id rise_at(const struct curve *curve, node_id index, node_id run)
{
    weft_pipeline *pipeline = curve->pipeline;
    node_id width = change(curve, curve->levels, index, 0);
    if (curve->kind == WEFT_CURVE_CUBIC)
        return cubic_rise(curve, index, node_binary(pipeline, PRIMITIVE_divide, run, width));
    node_id rise = change(curve, curve->values, index, 0);
    /* Dividing last keeps ties and whole results exact; dividing first keeps floats in range. */
    if (type_is_float(curve->format.type))
        return node_binary(pipeline, PRIMITIVE_multiply, rise,
                           node_binary(pipeline, PRIMITIVE_divide, run, width));
    return node_binary(pipeline, PRIMITIVE_divide,
                       node_binary(pipeline, PRIMITIVE_multiply, rise, run), width);
}

/* The curve within the interval, which `start` begins, before it takes the result's type. */
static node_id within_interval(const struct curve *curve, node_id x, node_id index, node_id start)
{
    static const enum primitive roundings[] = {[WEFT_TIES_TO_EVEN] = PRIMITIVE_round_even,
                                               [WEFT_TIES_AWAY] = PRIMITIVE_round_away,
                                               [WEFT_TOWARD_ZERO] = PRIMITIVE_round_to_zero};
    weft_pipeline *pipeline = curve->pipeline;
    node_id first = entry(curve, curve->values, index, 0);
    if (curve->kind == WEFT_CURVE_STEP)
        return first;
    node_id rise = rise_at(curve, index, difference(pipeline, x, start));
    if (curve->round_rise)
        rise = node_unary(pipeline, roundings[curve->format.rounding], rise);
    return node_binary(pipeline, PRIMITIVE_add, first, rise);
}

static node_id curve_at(const struct curve *curve, node_id given)
{
    weft_pipeline *pipeline = curve->pipeline;
    node_id x = node_convert(pipeline, given, curve->work);
    node_id index = interval_of(curve, x);
    node_id start = entry(curve, curve->levels, index, 0);
    node_id below = node_binary(pipeline, PRIMITIVE_less, x, start);
    node_id above =
        node_binary(pipeline, PRIMITIVE_less_equal, entry(curve, curve->levels, index, 1), x);
    node_id y = within_interval(curve, x, index, start);
    if (curve->kind == WEFT_CURVE_STEP && scalar_is_float(node_type(pipeline, given)))
        y = node_select(pipeline, node_binary(pipeline, PRIMITIVE_equal, x, x), y, x);
    if (curve->keep_outside) {
        node_id outside = node_binary(pipeline, PRIMITIVE_bit_or, below, above);
        y = number_formatted(pipeline, y, curve->format);
        return node_select(pipeline, outside, number_formatted(pipeline, given, curve->format), y);
    }
    y = node_select(pipeline, above, entry(curve, curve->values, index, 1), y);
    y = node_select(pipeline, below, entry(curve, curve->values, index, 0), y);
    return number_formatted(pipeline, y, curve->format);
}

static bool is_worth_tabulating(const struct curve *curve, node_id x)
{
    const struct node *node = node_at(curve->pipeline, x);
    if (scalar_is_float(node->type) || scalar_size(node->type) > 2)
        return false;
    return scalar_size(node->type) == 1 ||
           (entry_count(curve->pipeline, curve->levels) > FEW_LEVELS &&
            shape_length(&node->shape) / larger(curve->rows, 1) > FEW_ELEMENTS);
}

static node_id tabulated(const struct curve *curve, node_id x)
{
    weft_pipeline *pipeline = curve->pipeline;
    enum scalar_type type = node_type(pipeline, x);
    node_id all = node_wrap(pipeline, every_index(curve, 1 << 8 * scalar_size(type)), type);
    node_id table = curve_at(curve, all);
    return entries_at(pipeline, table,
                      node_wrap(pipeline, x, scalar_size(type) == 1 ? SCALAR_u8 : SCALAR_u16));
}

/* Levels on the device cannot be checked, and are safe in any order. */
static void check_levels(struct weft_call *call, const struct curve *curve)
{
    int64_t count = entry_count(call->pipeline, curve->levels);
    if (count != entry_count(call->pipeline, curve->values))
        call_refuse(call, VALUES, "expected one for each level (%" PRId64 "), got %" PRId64, count,
                    entry_count(call->pipeline, curve->values));
    if (count > 1 << 30)
        call_refuse(call, LEVELS, "expected at most 2^30, got %" PRId64, count);
    weft_value list = call->arguments[LEVELS].value;
    for (int i = 1; list.kind == WEFT_LIST && i < count && pipeline_ok(call->pipeline); i++)
        if (!(list.as.list[i] >= list.as.list[i - 1]))
            call_refuse(call, LEVELS, "expected levels that never fall, got %g after %g",
                        list.as.list[i], list.as.list[i - 1]);
}

static node_id curve_table(struct weft_call *call, int argument, const struct looked_up *source,
                           struct curve *curve)
{
    const struct value *table =
        call_entries(call, argument, scalar_public_type(curve->work), ACCEPTS_REAL);
    node_id entries = entries_for(call, argument, table->leaves[0].node, source);
    struct shape shape = node_shape(call->pipeline, entries);
    if (shape.rank == 2)
        curve->rows = shape.sizes[0];
    return entries;
}

static weft_value lower_interp(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    struct looked_up source = call_looked_up(call, KEEP_ALPHA, ACCEPTS_ANY_EXTENT);
    struct interpolation how = call_interpolation(call, TYPE, X);
    weft_type type = how.result;
    struct curve curve = {.pipeline = pipeline,
                          .work = how.work,
                          .kind = (weft_interp_curve)call_integer(call, CURVE),
                          .format = {.type = type,
                                     .rounding = type_is_float(type)
                                                     ? WEFT_TIES_TO_EVEN
                                                     : (weft_rounding)call_integer(call, ROUNDING)},
                          .keep_outside = call_integer(call, KEEP_OUTSIDE),
                          .round_rise = call_integer(call, ROUND_RISE) && !type_is_float(type)};
    curve.levels = curve_table(call, LEVELS, &source, &curve);
    curve.values = curve_table(call, VALUES, &source, &curve);
    check_levels(call, &curve);
    if (!pipeline_ok(pipeline))
        return call_result(call, nullptr);
    curve.is_tabulated = is_worth_tabulating(&curve, source.x);
    node_id y = (curve.is_tabulated ? tabulated : curve_at)(&curve, source.x);
    return lookup_result(call, &source, value_of_node(pipeline, type, y, NO_NODE));
}

static const char *const curve_choices[] = {"linear", "step", "cubic", nullptr};

const weft_operation interp_operation = {
    "interp",
    "lookup",
    "The curve that has these values at these rising levels. Columns serve channels.",
    {{"x", WEFT_TAKES_VALUE},
     {"levels", WEFT_TAKES_VALUE},
     {"values", WEFT_TAKES_VALUE},
     {"curve", WEFT_TAKES_CHOICE, "linear", curve_choices},
     {"keep_outside", WEFT_TAKES_FLAG, "false"},
     {"type", WEFT_TAKES_TYPE, "x's"},
     {"rounding", WEFT_TAKES_CHOICE, "even", rounding_choices},
     {"round_rise", WEFT_TAKES_FLAG, "false"},
     {"keep_alpha", WEFT_TAKES_FLAG, "false"}},
    lower_interp};

weft_value weft_interp(weft_value x, weft_value levels, weft_value values,
                       const weft_interp_options *options)
{
    weft_interp_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(x),
                                 pass_value(levels),
                                 pass_value(values),
                                 pass_option(chosen.curve),
                                 pass_option(chosen.keep_outside),
                                 pass_option(chosen.type),
                                 pass_option(chosen.rounding),
                                 pass_option(chosen.round_rise),
                                 pass_option(chosen.keep_alpha)};
    return apply_operation(&interp_operation, arguments);
}
