#include "weft/layout.h"

#include "graph/view.h"
#include "ops/border.h"
#include "ops/layout/operations.h"
#include "ops/reindex.h"

static weft_value lower_copy(struct weft_call *call)
{
    const struct value *x = call_array(call, 0, ACCEPTS_ANY_TYPE | ACCEPTS_ANY_EXTENT);
    struct value *copy = value_like(call->pipeline, x);
    if (copy)
        copy->leaves = x->leaves;
    return call_result(call, copy);
}

/* The first argument, with a change of coordinates that is still to be edited. */
struct rearrangement {
    const struct value *x;
    struct shape shape;
    struct reindex reindex;
};

static struct rearrangement rearrangement_of(struct weft_call *call, unsigned accepts)
{
    struct rearrangement change = {.x = call_array(call, 0, accepts)};
    change.shape = value_shape(call->pipeline, change.x);
    change.reindex = reindex_identity(&change.shape);
    return change;
}

static weft_value rearranged(struct weft_call *call, const struct rearrangement *change)
{
    return call_result(call, value_reindexed(call->pipeline, change->x, change->reindex));
}

static weft_value lower_axes(struct weft_call *call)
{
    enum { X, AXES };
    struct rearrangement change = rearrangement_of(call, ACCEPTS_ANY_TYPE);
    const char *axes = call->arguments[AXES].word;
    weft_error error;
    if (check_axes(axes, (int)change.shape.rank, &error) != WEFT_OK)
        return call_refuse(call, AXES, "%s", error.message);
    memcpy(change.reindex.shape.roles, axes, (size_t)change.shape.rank);
    return rearranged(call, &change);
}

static weft_value lower_crop(struct weft_call *call)
{
    enum { IMAGE, X, Y, WIDTH, HEIGHT };
    struct rearrangement change = rearrangement_of(call, ACCEPTS_ANY_TYPE);
    struct plane plane = call_plane(call, IMAGE, &change.shape);
    int64_t columns = axis_size(&change.shape, plane.x);
    int64_t rows = axis_size(&change.shape, plane.y);
    int64_t least = plane.y == NO_AXIS;
    int64_t x = call_integer_within(call, X, 0, columns);
    int64_t y = call_integer_within(call, Y, 0, rows - least);
    reindex_range(&change.reindex, plane.x, x, call_integer_within(call, WIDTH, 0, columns - x));
    reindex_range(&change.reindex, plane.y, y, call_integer_within(call, HEIGHT, least, rows - y));
    return rearranged(call, &change);
}

static weft_value lower_pad(struct weft_call *call)
{
    enum { IMAGE, TOP, BOTTOM, LEFT, RIGHT, BORDER };
    const struct value *x = call_array(call, IMAGE, ACCEPTS_ANY_TYPE);
    struct shape shape = value_shape(call->pipeline, x);
    struct plane plane = call_plane(call, IMAGE, &shape);
    int64_t sides[BORDER];
    for (int side = TOP; side <= RIGHT; side++)
        sides[side] = call_integer_within(call, side, 0, INT64_MAX);
    if (plane.y == NO_AXIS && (sides[TOP] || sides[BOTTOM]))
        return call_refuse(call, sides[TOP] ? TOP : BOTTOM, "a signal has only a left and a right");
    struct margins margins = {sides[TOP], sides[BOTTOM], sides[LEFT], sides[RIGHT]};
    return call_result(call, value_padded(call, x, plane, margins, BORDER));
}

static void reverse(struct rearrangement *change, int source)
{
    change->reindex.indices[source].scale = -1;
    change->reindex.indices[source].offset = change->shape.sizes[source] - 1;
}

static weft_value lower_flip(struct weft_call *call)
{
    enum { X, AXIS };
    struct rearrangement change = rearrangement_of(call, ACCEPTS_ANY_TYPE);
    uint32_t axes = call_has(call, AXIS) ? call_axes(call, AXIS, &change.shape, nullptr)
                                         : axis_bit(running_axis(&change.shape));
    for (int axis = 0; axis < change.shape.rank; axis++)
        if (axes & axis_bit(axis))
            reverse(&change, axis);
    return rearranged(call, &change);
}

/* Makes the operand's axis `source` the result's axis `axis`, with its role. */
static void place(struct rearrangement *change, int axis, int source)
{
    change->reindex.shape.sizes[axis] = change->shape.sizes[source];
    change->reindex.shape.roles[axis] = change->shape.roles[source];
    change->reindex.indices[source].from = axis;
}

static void swap_rows_and_columns(struct rearrangement *change, struct plane plane)
{
    place(change, plane.y, plane.x);
    place(change, plane.x, plane.y);
    memcpy(change->reindex.shape.roles, change->shape.roles, sizeof change->shape.roles);
}

static weft_value lower_transpose(struct weft_call *call)
{
    enum { X, AXES };
    struct rearrangement change = rearrangement_of(call, ACCEPTS_ANY_TYPE);
    int rank = (int)change.shape.rank;
    int y = shape_axis(&change.shape, 'H');
    int x = shape_axis(&change.shape, 'W');
    if (!call_has(call, AXES) && y != NO_AXIS && x != NO_AXIS) {
        swap_rows_and_columns(&change, (struct plane){y, x});
        return rearranged(call, &change);
    }
    int order[WEFT_MAX_RANK];
    for (int axis = 0; axis < rank; axis++)
        order[axis] = rank - 1 - axis;
    if (call_has(call, AXES) &&
        call_axes(call, AXES, &change.shape, order) != all_axes(&change.shape))
        return call_refuse(call, AXES, "expected all %d axes, got %d", rank,
                           call->arguments[AXES].count);
    for (int axis = 0; axis < rank; axis++)
        place(&change, axis, order[axis]);
    return rearranged(call, &change);
}

static weft_value lower_rot90(struct weft_call *call)
{
    enum { IMAGE, TURNS };
    struct rearrangement change = rearrangement_of(call, ACCEPTS_ANY_TYPE);
    struct plane plane = call_plane(call, IMAGE, &change.shape);
    if (plane.y == NO_AXIS)
        return call_refuse(call, IMAGE, "expected an image, got a signal");
    uint64_t turns = (call_has(call, TURNS) ? (uint64_t)call_integer(call, TURNS) : 1) % 4;
    if (turns % 2)
        swap_rows_and_columns(&change, plane);
    if (turns == 1 || turns == 2)
        reverse(&change, plane.x);
    if (turns >= 2)
        reverse(&change, plane.y);
    return rearranged(call, &change);
}

/* An image of one channel and rank 2 is both planar and interleaved. */
static weft_value lower_channel_move(struct weft_call *call, bool planar)
{
    struct rearrangement change = rearrangement_of(call, ACCEPTS_ANY_TYPE);
    struct plane plane = call_plane(call, 0, &change.shape);
    int channels = shape_axis(&change.shape, 'C');
    if (channels == NO_AXIS || plane.y == NO_AXIS)
        return rearranged(call, &change);
    int next = 0;
    for (int source = 0; source < change.shape.rank; source++) {
        if (planar && source == smaller(plane.y, plane.x))
            place(&change, next++, channels);
        if (source != channels)
            place(&change, next++, source);
    }
    if (!planar)
        place(&change, next, channels);
    return rearranged(call, &change);
}

static weft_value lower_planar(struct weft_call *call)
{
    return lower_channel_move(call, true);
}

static weft_value lower_interleaved(struct weft_call *call)
{
    return lower_channel_move(call, false);
}

static weft_value lower_channel(struct weft_call *call)
{
    enum { IMAGE, INDEX };
    struct rearrangement change = rearrangement_of(call, ACCEPTS_ANY_TYPE | ACCEPTS_MIXED_SIZES);
    int axis = shape_axis(&change.shape, 'C');
    int64_t index = call_integer_within(call, INDEX, 0, axis_size(&change.shape, axis) - 1);
    if (axis == NO_AXIS)
        return lower_copy(call);
    change.reindex = reindex_taking(&change.shape, axis, index);
    return rearranged(call, &change);
}

static const weft_operation copy_operation = {
    "copy", "layout", "Passes an array through.", {{"x", WEFT_TAKES_VALUE}}, lower_copy};
static const weft_operation axes_operation = {"axes",
                                              "layout",
                                              "Names each axis N, H, W, C or _, as in CHW.",
                                              {{"x", WEFT_TAKES_VALUE}, {"axes", WEFT_TAKES_WORD}},
                                              lower_axes};
static const weft_operation crop_operation = {"crop",
                                              "layout",
                                              "A rectangle of an image. A signal is one row.",
                                              {{"image", WEFT_TAKES_VALUE},
                                               {"x", WEFT_TAKES_INTEGER},
                                               {"y", WEFT_TAKES_INTEGER},
                                               {"width", WEFT_TAKES_INTEGER},
                                               {"height", WEFT_TAKES_INTEGER}},
                                              lower_crop};
static const weft_operation pad_operation = {"pad",
                                             "layout",
                                             "Adds margins to an image or a signal.",
                                             {{"image", WEFT_TAKES_VALUE},
                                              {"top", WEFT_TAKES_INTEGER, "0"},
                                              {"bottom", WEFT_TAKES_INTEGER, "0"},
                                              {"left", WEFT_TAKES_INTEGER, "0"},
                                              {"right", WEFT_TAKES_INTEGER, "0"},
                                              BORDER_PARAMETERS},
                                             lower_pad};
static const weft_operation flip_operation = {
    "flip",
    "layout",
    "Reverses axes.",
    {{"x", WEFT_TAKES_VALUE}, {"axis", WEFT_TAKES_INTEGERS, "the width, or else the last"}},
    lower_flip};
static const weft_operation transpose_operation = {
    "transpose",
    "layout",
    "Reorders axes, which keep their roles.",
    {{"x", WEFT_TAKES_VALUE},
     {"axes", WEFT_TAKES_INTEGERS, "an image's rows become columns; else reversed"}},
    lower_transpose};
static const weft_operation rot90_operation = {
    "rot90",
    "layout",
    "Turns an image anticlockwise by k quarters.",
    {{"image", WEFT_TAKES_VALUE}, {"k", WEFT_TAKES_INTEGER, "1"}},
    lower_rot90};
static const weft_operation planar_operation = {"planar",
                                                "layout",
                                                "Moves the channels before the rows.",
                                                {{"image", WEFT_TAKES_VALUE}},
                                                lower_planar};
static const weft_operation interleaved_operation = {"interleaved",
                                                     "layout",
                                                     "Moves the channels last.",
                                                     {{"image", WEFT_TAKES_VALUE}},
                                                     lower_interleaved};
static const weft_operation channel_operation = {
    "channel",
    "layout",
    "One channel, without the channel axis.",
    {{"image", WEFT_TAKES_VALUE}, {"index", WEFT_TAKES_INTEGER}},
    lower_channel};

const weft_operation *const layout_family[] = {
    &copy_operation,      &full_operation,        &fill_operation,
    &arange_operation,    &reshape_operation,     &axes_operation,
    &crop_operation,      &pad_operation,         &flip_operation,
    &transpose_operation, &rot90_operation,       &shift_operation,
    &planar_operation,    &interleaved_operation, &channel_operation,
    &channels_operation,  &merge_operation,       nullptr};

weft_value weft_copy(weft_value x)
{
    return apply_operation(&copy_operation, (weft_argument[]){pass_value(x)});
}

weft_value weft_axes(weft_value x, const char *axes)
{
    weft_argument arguments[] = {pass_value(x), {.given = true, .word = axes}};
    return apply_operation(&axes_operation, arguments);
}

weft_value weft_crop(weft_value image, int64_t x, int64_t y, int64_t width, int64_t height)
{
    weft_argument arguments[] = {pass_value(image), pass_integer(x), pass_integer(y),
                                 pass_integer(width), pass_integer(height)};
    return apply_operation(&crop_operation, arguments);
}

weft_value weft_pad(weft_value image, const weft_pad_options *options)
{
    weft_pad_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(image),          pass_option(chosen.top),
                                 pass_option(chosen.bottom), pass_option(chosen.left),
                                 pass_option(chosen.right),  pass_option(chosen.border),
                                 pass_value(chosen.value)};
    return apply_operation(&pad_operation, arguments);
}

weft_value weft_flip(weft_value x, const weft_axis_list *axes)
{
    return apply_operation(&flip_operation, (weft_argument[]){pass_value(x), pass_axes(axes)});
}

weft_value weft_transpose(weft_value x, const weft_axis_list *axes)
{
    return apply_operation(&transpose_operation, (weft_argument[]){pass_value(x), pass_axes(axes)});
}

weft_value weft_rot90(weft_value image, int64_t k)
{
    return apply_operation(&rot90_operation, (weft_argument[]){pass_value(image), pass_integer(k)});
}

weft_value weft_planar(weft_value image)
{
    return apply_operation(&planar_operation, (weft_argument[]){pass_value(image)});
}

weft_value weft_interleaved(weft_value image)
{
    return apply_operation(&interleaved_operation, (weft_argument[]){pass_value(image)});
}

weft_value weft_channel(weft_value image, int64_t index)
{
    weft_argument arguments[] = {pass_value(image), pass_integer(index)};
    return apply_operation(&channel_operation, arguments);
}
