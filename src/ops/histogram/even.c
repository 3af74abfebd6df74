/* Equal bins: x goes to floor((x - low) * bins / (high - low)). */
#include <math.h>

#include "ops/histogram/binning.h"
#include "ops/number.h"
#include "ops/operand.h"
#include "ops/reindex.h"

/* What arithmetic the elements and the bounds need. */
enum reach { SMALL_INTEGERS, WIDE_INTEGERS, REALS };

struct even {
    weft_pipeline *pipeline;
    struct binning *binning;
    node_id x;
    node_id low, high; /* one for each histogram */
    enum reach reach;
    bool whole_widths;
    bool is_known; /* the bounds are these two numbers on the host */
    long double known_low, known_high;
};

static enum reach reach_of_type(enum scalar_type type)
{
    return scalar_is_float(type) ? REALS : scalar_size(type) == 8 ? WIDE_INTEGERS : SMALL_INTEGERS;
}

static enum reach reach_of(const struct operand *bound)
{
    enum reach reach = reach_of_type(operand_type(bound, SCALAR_i64));
    bool is_small = !bound->array && reach == WIDE_INTEGERS;
    for (int64_t i = 0; is_small && i < shape_length(&bound->shape); i++)
        is_small = fabsl(host_number(bound->numbers, i)) <= 0x1p32L;
    return is_small ? SMALL_INTEGERS : reach;
}

static struct operand call_bound(struct weft_call *call, int argument, node_id x, bool is_high)
{
    enum scalar_type type = node_type(call->pipeline, x);
    weft_type own = call_array(call, 0, ACCEPTS_COUNTED)->type;
    bool has_default = !scalar_is_float(type) && scalar_size(type) <= 2;
    if (!has_default && !call_has(call, argument))
        call_refuse(call, argument, "expected a bound, which has no default for %s",
                    weft_type_name(own));
    struct interval range = integer_interval(has_default ? type : SCALAR_u8);
    int64_t high = own == WEFT_BOOL ? 2 : (int64_t)range.high + 1;
    return call_operand_or(call, argument, weft_integer(is_high ? high : (int64_t)range.low),
                           ACCEPTS_REAL);
}

/* Beside f32, a number on the host is rounded as other constants are. */
static enum scalar_type bound_type(const struct even *even, const struct operand *bound)
{
    enum scalar_type of_x = node_type(even->pipeline, even->x);
    return !bound->array && scalar_is_float(of_x) ? of_x : operand_type(bound, SCALAR_i64);
}

static long double host_bound(const struct even *even, const struct operand *bound, int64_t at)
{
    long double number = host_number(bound->numbers, at);
    return bound_type(even, bound) == SCALAR_f32 ? (float)number : number;
}

static void check_host_bounds(struct weft_call *call, struct even *even, const struct operand *low,
                              const struct operand *high)
{
    int64_t count = larger(shape_length(&low->shape), shape_length(&high->shape));
    long double widest = even->reach == REALS ? 0x1p990L : 0x1p64L;
    for (int64_t i = 0; i < count; i++) {
        even->known_low = host_bound(even, low, i);
        even->known_high = host_bound(even, high, i);
        long double span = even->known_high - even->known_low;
        if (!(span > 0))
            call_refuse(call, high->argument, "expected a number above low (%Lg), got %Lg",
                        even->known_low, even->known_high);
        if (!(span > 0x1p-960L && span < widest))
            call_refuse(call, high->argument, "expected 2^-960 < high - low < 2^%d, got %Lg",
                        ilogbl(widest), span);
    }
    even->is_known = count == 1;
}

static node_id bound_node(struct weft_call *call, const struct even *even, struct operand *bound)
{
    struct shape groups =
        shape_without(&node_at(even->pipeline, even->x)->shape, even->binning->axes);
    if (bound->array && shape_length(&bound->shape) == 1) {
        struct reindex everywhere = {.shape = groups};
        for (int axis = 0; axis < bound->shape.rank; axis++)
            everywhere.indices[axis] = index_from(NO_AXIS);
        return node_reindexed(even->pipeline, bound->array->leaves[0].node, everywhere);
    }
    struct frame frame = frame_fitting(call, &groups, NO_NODE, bound);
    return frame_node(&frame, bound, 0, bound_type(even, bound));
}

static node_id binary(const struct even *even, enum primitive primitive, node_id a, node_id b)
{
    return node_binary(even->pipeline, primitive, a, b);
}

static node_id as(const struct even *even, node_id x, enum scalar_type type)
{
    return node_convert(even->pipeline, x, type);
}

static node_id bins_like(const struct even *even, node_id like)
{
    return size_like(even->pipeline, like, even->binning->bins);
}

/* Each edge rounded up, or with whole widths as they are; for SMALL_INTEGERS. */
static node_id integer_edges(const struct even *even, const struct shape *shape)
{
    weft_pipeline *pipeline = even->pipeline;
    node_id low = as(even, along_bins(pipeline, even->low, shape), SCALAR_i64);
    node_id high = as(even, along_bins(pipeline, even->high, shape), SCALAR_i64);
    node_id span = node_with_literal(pipeline, PRIMITIVE_maximum,
                                     binary(even, PRIMITIVE_subtract, high, low), 0);
    node_id k = node_position(pipeline, SCALAR_i64, shape, axis_bit((int)shape->rank - 1));
    node_id bins = bins_like(even, k);
    if (even->whole_widths) {
        node_id wider =
            binary(even, PRIMITIVE_minimum, k, binary(even, PRIMITIVE_remainder, span, bins));
        return node_map(pipeline, PRIMITIVE_multiply_add, k,
                        binary(even, PRIMITIVE_quotient, span, bins),
                        binary(even, PRIMITIVE_add, low, wider));
    }
    node_id reached = node_map(pipeline, PRIMITIVE_multiply_add, k, span,
                               size_like(pipeline, k, even->binning->bins - 1));
    return binary(even, PRIMITIVE_add, low, binary(even, PRIMITIVE_quotient, reached, bins));
}

/* floor(d * above / below), exactly where d and `below` multiply to less than 2^32. */
static node_id short_ratio(const struct even *even, node_id d, int64_t above, int64_t below)
{
    weft_pipeline *pipeline = even->pipeline;
    d = node_wrap(pipeline, d, SCALAR_u64);
    d = binary(even, PRIMITIVE_multiply, d, size_like(pipeline, d, divide_up(above << 32, below)));
    return node_wrap(pipeline, node_with_literal(pipeline, PRIMITIVE_shift_right, d, 32),
                     SCALAR_i32);
}

static bool has_short_span(const struct even *even)
{
    long double span = even->known_high - even->known_low;
    return even->is_known && even->reach == SMALL_INTEGERS &&
           scalar_size(node_type(even->pipeline, even->x)) <= 2 && span <= 0x1p16L &&
           fabsl(even->known_low) < 0x1p30L && (!even->whole_widths || span >= even->binning->bins);
}

/* Whatever is out of range becomes the upper bound, and so lands beyond the last bin. */
static node_id index_in_short_span(const struct even *even)
{
    weft_pipeline *pipeline = even->pipeline;
    int64_t bins = even->binning->bins, span = (int64_t)(even->known_high - even->known_low);
    node_id x = as(even, even->x, SCALAR_i32);
    node_id d =
        binary(even, PRIMITIVE_subtract, x, size_like(pipeline, x, (int64_t)even->known_low));
    d = node_wrap(pipeline, d, SCALAR_u32);
    d = binary(even, PRIMITIVE_minimum, d, size_like(pipeline, d, span));
    if (!even->whole_widths)
        return short_ratio(even, d, bins, span);
    node_id evened =
        binary(even, PRIMITIVE_subtract_saturate, d, size_like(pipeline, d, span % bins));
    node_id among_wide = short_ratio(even, d, 1, span / bins + 1);
    return binary(even, PRIMITIVE_maximum, among_wide, short_ratio(even, evened, 1, span / bins));
}

/* An element's distance from low, and the span, in the same type. */
struct place {
    node_id distance, span;
    node_id estimate, nearest; /* the f64 position among the bins, and the edge nearest to it */
};

static struct place place_of(const struct even *even, node_id x, node_id low, node_id high)
{
    struct place place = {binary(even, PRIMITIVE_subtract, x, low),
                          binary(even, PRIMITIVE_subtract, high, low)};
    node_id span = as(even, place.span, SCALAR_f64);
    node_id scale = binary(even, PRIMITIVE_divide, bins_like(even, span), span);
    place.estimate = binary(even, PRIMITIVE_multiply, as(even, place.distance, SCALAR_f64), scale);
    place.nearest = node_unary(even->pipeline, PRIMITIVE_round_even, place.estimate);
    return place;
}

/* Whether distance * bins < nearest * span. Both products lose the same rounded part. */
static node_id is_below_in_floats(const struct even *even, struct place place)
{
    weft_pipeline *pipeline = even->pipeline;
    node_id common = binary(even, PRIMITIVE_multiply, place.nearest,
                            node_with_literal(pipeline, PRIMITIVE_multiply, place.span, -1));
    node_id own =
        node_map(pipeline, PRIMITIVE_multiply_add, place.distance, bins_like(even, common), common);
    return binary(even, PRIMITIVE_less, own,
                  node_map(pipeline, PRIMITIVE_multiply_add, place.nearest, place.span, common));
}

/* The same. Near the edge the products differ by less than 2^63, so their low bits decide. */
static node_id is_below_in_integers(const struct even *even, struct place place)
{
    weft_pipeline *pipeline = even->pipeline;
    node_id own = binary(even, PRIMITIVE_multiply, place.distance, bins_like(even, place.span));
    node_id edge =
        binary(even, PRIMITIVE_multiply, as(even, place.nearest, SCALAR_u64), place.span);
    node_id excess = node_wrap(pipeline, binary(even, PRIMITIVE_subtract, own, edge), SCALAR_i64);
    node_id gap = binary(even, PRIMITIVE_absdiff, place.estimate, place.nearest);
    node_id is_near = node_with_literal(pipeline, PRIMITIVE_less, gap, 0.25);
    node_id seems_below = binary(even, PRIMITIVE_less, place.estimate, place.nearest);
    return node_select(pipeline, is_near, node_with_literal(pipeline, PRIMITIVE_less, excess, 0),
                       seems_below);
}

static node_id index_in_any_span(const struct even *even)
{
    weft_pipeline *pipeline = even->pipeline;
    struct reindex spread =
        reindex_spreading(&node_at(pipeline, even->x)->shape, even->binning->axes);
    node_id own[] = {even->x, node_reindexed(pipeline, even->low, spread),
                     node_reindexed(pipeline, even->high, spread)};
    bool is_wide = even->reach == WIDE_INTEGERS;
    node_id working[COUNT_OF(own)];
    for (int i = 0; i < COUNT_OF(own); i++)
        working[i] =
            is_wide ? node_wrap(pipeline, own[i], SCALAR_u64) : as(even, own[i], SCALAR_f64);
    const node_id *compared = is_wide ? own : working;
    node_id from_low = number_compared(pipeline, PRIMITIVE_less_equal, compared[1], compared[0]);
    node_id inside = binary(even, PRIMITIVE_bit_and, from_low,
                            number_compared(pipeline, PRIMITIVE_less, compared[0], compared[2]));
    struct place place = place_of(even, working[0], working[1], working[2]);
    node_id is_below =
        is_wide ? is_below_in_integers(even, place) : is_below_in_floats(even, place);
    node_id index = as(even, place.nearest, SCALAR_i32);
    index = binary(even, PRIMITIVE_subtract, index, as(even, is_below, SCALAR_i32));
    /* Just below high, a distance may round up to the span. */
    index =
        binary(even, PRIMITIVE_minimum, index, size_like(pipeline, index, even->binning->bins - 1));
    return node_select(pipeline, inside, index, literal_like(pipeline, index, -1));
}

/* Each bin holds one value, from the least of the type on. */
static bool counts_levels(const struct even *even)
{
    return has_short_span(even) && even->known_high - even->known_low == even->binning->bins &&
           even->known_low == integer_interval(node_type(even->pipeline, even->x)).low;
}

static void choose_method(const struct even *even)
{
    struct binning *binning = even->binning;
    binning->folds &= even->reach == SMALL_INTEGERS && !counts_levels(even);
    if (counts_levels(even)) {
        binning->indices = counter_of(even->pipeline, even->x);
    } else if (!binning->folds && has_short_span(even)) {
        binning->indices = index_in_short_span(even);
    } else if (binning->folds || even->whole_widths) {
        struct shape shape = binned_shape(binning, even->x, binning->bins + 1);
        bin_by_edges(binning, even->x, integer_edges(even, &shape));
    } else {
        binning->indices = index_in_any_span(even);
    }
}

void bin_evenly(struct weft_call *call, int low_argument, struct binning *binning, node_id x)
{
    struct operand low = call_bound(call, low_argument, x, false);
    struct operand high = call_bound(call, low_argument + 1, x, true);
    if (!pipeline_ok(call->pipeline))
        return;
    struct even even = {call->pipeline, binning, x,
                        .reach = larger(reach_of_type(node_type(call->pipeline, x)),
                                        larger(reach_of(&low), reach_of(&high))),
                        .whole_widths = call_integer(call, low_argument + 2)};
    even.low = bound_node(call, &even, &low);
    even.high = bound_node(call, &even, &high);
    if (!low.array && !high.array)
        check_host_bounds(call, &even, &low, &high);
    if (even.whole_widths && even.reach != SMALL_INTEGERS)
        call_refuse(call, low_argument + 2,
                    "expected elements and bounds that are integers of up to 32 bits");
    if (pipeline_ok(call->pipeline))
        choose_method(&even);
}
