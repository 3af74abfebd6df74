/* Each operation unpacks, resamples chroma, changes the matrix or the depth, and packs. */
#include "ops/color/matrix.h"
#include "ops/reindex.h"
#include "ops/video/levels.h"

/* Reads CHROMA_PARAMETERS, which begin at that argument. */
static struct resampling call_resampling(struct weft_call *call, int argument, node_id luma,
                                         struct subsampling from, struct subsampling to)
{
    return (struct resampling){node_shape(call->pipeline, luma), from, to,
                               (weft_chroma_filter)call_integer(call, argument),
                               (weft_siting)call_integer(call, argument + 1)};
}

/* The depth of a result in that format, or of an image for NULL. The argument is a type. */
static struct depth result_depth(struct weft_call *call, int argument,
                                 const struct video_format *format, weft_type fallback)
{
    if (!format || !format->bits) {
        bool given = call_has(call, argument);
        return call_depth(call, argument,
                          given ? (weft_type)call_integer(call, argument) : fallback);
    }
    if (call_has(call, argument))
        call_refuse(call, argument, "expected none, as the format has %d bits", format->bits);
    return own_depth(format);
}

/* IMAGE_PARAMETERS, from the first. */
enum { MATRIX, RANGE, ORDER, CHROMA, SITING, TYPE, IMAGE_PARAMETER_COUNT };

static struct coding call_coding(struct weft_call *call, int first, struct depth samples,
                                 struct depth image)
{
    return (struct coding){(weft_matrix)call_integer(call, first + MATRIX),
                           (weft_range)call_integer(call, first + RANGE), samples, image};
}

static weft_value decoded(struct weft_call *call, struct frame_arguments at,
                          weft_video_format format, int first)
{
    weft_pipeline *pipeline = call->pipeline;
    struct planes planes = unpacked(call, at, format);
    struct depth depth = result_depth(call, first + TYPE, nullptr, planes.depth.type);
    if (!pipeline_ok(pipeline))
        return call_result(call, nullptr);
    struct resampling how =
        call_resampling(call, first + CHROMA, planes.of[0], video_formats[format].subsampling,
                        (struct subsampling){});
    struct weighted full[COMPONENTS] = {{planes.of[0]}};
    for (int i = 1; i < COMPONENTS; i++)
        full[i] = resampled(pipeline, planes.of[i], &how);
    struct coding coding = call_coding(call, first, planes.depth, depth);
    node_id colors[COMPONENTS];
    for (int i = 0; i < COMPONENTS; i++)
        colors[i] =
            color_of(pipeline, full, color_in_order(i, call_integer(call, first + ORDER)), &coding);
    node_id pixels = node_stack(pipeline, colors, COMPONENTS, (int)how.luma.rank, 'C');
    return call_result(call, value_of_node(pipeline, depth.type, pixels, NO_NODE));
}

/* Chroma is the row applied to the mean of the colours, so it is rounded once. */
static weft_value encoded(struct weft_call *call, const struct video_format *format, int first)
{
    weft_pipeline *pipeline = call->pipeline;
    const struct value *image = call_array(call, 0, ACCEPTS_REAL);
    struct shape shape = value_shape(pipeline, image);
    int axis = shape_axis(&shape, 'C');
    struct depth depth = call_depth(call, 0, image->type);
    struct planes planes = {.depth = result_depth(call, first + TYPE, format, depth.type)};
    if (call_plane(call, 0, &shape).y == NO_AXIS || axis_size(&shape, axis) < 3 ||
        axis_size(&shape, axis) > 4)
        call_refuse(call, 0,
                    "expected an image of 3 or 4 channels, got shape %s with axes \"%.*s\"",
                    shape_text(&shape).text, (int)shape.rank, shape.roles);
    if (!pipeline_ok(pipeline))
        return call_result(call, nullptr);
    struct weighted full[COMPONENTS], small[COMPONENTS];
    for (int i = 0; i < COMPONENTS; i++) {
        int channel = color_in_order(i, call_integer(call, first + ORDER));
        full[i] = (struct weighted){node_taken(pipeline, image->leaves[0].node, axis, channel)};
    }
    struct resampling how = call_resampling(call, first + CHROMA, full[0].sum,
                                            (struct subsampling){}, format->subsampling);
    for (int i = 0; i < COMPONENTS; i++)
        small[i] = resampled(pipeline, full[i].sum, &how);
    struct coding coding = call_coding(call, first, planes.depth, depth);
    for (int i = 0; i < COMPONENTS; i++)
        planes.of[i] = component_of(pipeline, i ? small : full, i, &coding);
    return call_result(call, packed_frame(pipeline, &planes, format));
}

static weft_value lower_convert_yuv(struct weft_call *call)
{
    enum { FRAME, FORMAT, TO, FILTER, SITE, SAMPLE_TYPE, ROUNDING, U, V, UV, WIDTH };
    weft_pipeline *pipeline = call->pipeline;
    weft_video_format name = (weft_video_format)call_integer(call, FORMAT);
    const struct video_format *from = &video_formats[name];
    const struct video_format *to = &video_formats[call_integer(call, TO)];
    struct planes given = unpacked(call, (struct frame_arguments){FRAME, U, V, UV, WIDTH}, name);
    struct planes planes = {
        .depth = result_depth(call, SAMPLE_TYPE, to, from->bits ? WEFT_U8 : given.depth.type)};
    if (!pipeline_ok(pipeline))
        return call_result(call, nullptr);
    struct resampling how =
        call_resampling(call, FILTER, given.of[0], from->subsampling, to->subsampling);
    for (int i = 0; i < COMPONENTS; i++)
        planes.of[i] = at_depth(
            pipeline, i ? resampled(pipeline, given.of[i], &how) : (struct weighted){given.of[0]},
            given.depth, planes.depth, (weft_rounding)call_integer(call, ROUNDING));
    return call_result(call, packed_frame(pipeline, &planes, to));
}

static weft_value lower_from_yuv(struct weft_call *call)
{
    enum { FRAME, FORMAT, FIRST, U = FIRST + IMAGE_PARAMETER_COUNT, V, UV, WIDTH };
    return decoded(call, (struct frame_arguments){FRAME, U, V, UV, WIDTH},
                   (weft_video_format)call_integer(call, FORMAT), FIRST);
}

static weft_value lower_from_nv12(struct weft_call *call)
{
    enum { Y, UV, FIRST };
    return decoded(call, (struct frame_arguments){Y, -1, -1, UV, -1}, WEFT_NV12, FIRST);
}

static weft_value lower_to_yuv(struct weft_call *call)
{
    enum { IMAGE, FORMAT, FIRST };
    return encoded(call, &video_formats[call_integer(call, FORMAT)], FIRST);
}

static weft_value lower_to_yuv420(struct weft_call *call)
{
    return encoded(call, &video_formats[WEFT_I420], 1);
}

static const char *const chroma_choices[] = {"auto", "nearest", "linear", nullptr};
static const char *const siting_choices[] = {"center", "left", "top_left", nullptr};

// clang-format off
#define FORMAT_PARAMETER(name) {name, WEFT_TAKES_CHOICE, nullptr, video_format_choices}
#define CHROMA_PARAMETERS \
    {"chroma", WEFT_TAKES_CHOICE, "auto: nearest going up, linear going down", chroma_choices}, \
    {"siting", WEFT_TAKES_CHOICE, "center", siting_choices}
#define IMAGE_PARAMETERS(fallback) \
    {"matrix", WEFT_TAKES_CHOICE, nullptr, matrix_choices}, \
    {"range", WEFT_TAKES_CHOICE, nullptr, range_choices}, \
    {"order", WEFT_TAKES_CHOICE, "rgb", order_choices}, \
    CHROMA_PARAMETERS, \
    {"type", WEFT_TAKES_TYPE, fallback}
#define PLANE_PARAMETERS \
    {"u", WEFT_TAKES_VALUE, "the frame's"}, \
    {"v", WEFT_TAKES_VALUE, "the frame's"}, \
    {"uv", WEFT_TAKES_VALUE, "the frame's"}, \
    {"width", WEFT_TAKES_INTEGER, "that of all the groups of a packed row"}
// clang-format on

static const weft_operation from_yuv_operation = {
    "from_yuv",
    "video",
    "Three channels from a frame: a packed array, a value with parts, or luma with its chroma.",
    {{"frame", WEFT_TAKES_VALUE},
     FORMAT_PARAMETER("format"),
     IMAGE_PARAMETERS("the samples'; u16 for 10 bits"),
     PLANE_PARAMETERS},
    lower_from_yuv};
static const weft_operation from_nv12_operation = {
    "from_nv12",
    "video",
    "Three channels from luma and half-size chroma pairs, which are repeated by default.",
    {{"y", WEFT_TAKES_VALUE}, {"uv", WEFT_TAKES_VALUE}, IMAGE_PARAMETERS("the samples'")},
    lower_from_nv12};
static const weft_operation to_yuv_operation = {
    "to_yuv",
    "video",
    "A frame from colours: a packed array, or parts y, u and v, or y and uv.",
    {{"image", WEFT_TAKES_VALUE},
     FORMAT_PARAMETER("format"),
     IMAGE_PARAMETERS("the format's, or else the image's")},
    lower_to_yuv};
static const weft_operation to_yuv420_operation = {
    "to_yuv420",
    "video",
    "Parts y, u and v from colours. Chroma is the mean of 2 x 2 pixels by default.",
    {{"image", WEFT_TAKES_VALUE}, IMAGE_PARAMETERS("the image's")},
    lower_to_yuv420};
static const weft_operation convert_yuv_operation = {
    "convert_yuv",
    "video",
    "A frame in another format, with the same matrix and range.",
    {{"frame", WEFT_TAKES_VALUE},
     FORMAT_PARAMETER("format"),
     FORMAT_PARAMETER("to"),
     CHROMA_PARAMETERS,
     {"type", WEFT_TAKES_TYPE, "the format's; else the frame's, or u8 if its format has a depth"},
     {"rounding", WEFT_TAKES_CHOICE, "even", rounding_choices},
     PLANE_PARAMETERS},
    lower_convert_yuv};

const weft_operation *const video_family[] = {&from_yuv_operation,    &from_nv12_operation,
                                              &to_yuv_operation,      &to_yuv420_operation,
                                              &convert_yuv_operation, nullptr};

/* Fills in IMAGE_PARAMETERS. */
static void pass_image_options(weft_argument *arguments, weft_matrix matrix, weft_range range,
                               const weft_video_options *options)
{
    weft_video_options chosen = OPTIONS_OR_DEFAULTS(options);
    arguments[MATRIX] = pass_integer(matrix);
    arguments[RANGE] = pass_integer(range);
    arguments[ORDER] = pass_option(chosen.order);
    arguments[CHROMA] = pass_option(chosen.chroma);
    arguments[SITING] = pass_option(chosen.siting);
    arguments[TYPE] = pass_option(chosen.type);
}

/* Fills in the frame and its format, which come first, and PLANE_PARAMETERS from `first`. */
static void pass_frame(weft_argument *arguments, int first, const weft_frame *frame)
{
    weft_frame given = OPTIONS_OR_DEFAULTS(frame);
    bool known = (unsigned)given.format <= WEFT_YUV24;
    const struct video_format *format = &video_formats[known ? given.format : WEFT_I420];
    bool swapped = format->packing == PACKING_PLANES && format->order[1] == 'v';
    arguments[0] = pass_value(given.planes[0]);
    arguments[1] = pass_integer(given.format);
    arguments[first + (format->packing == PACKING_PAIRS ? 2 : swapped)] =
        pass_value(given.planes[1]);
    arguments[first + !swapped] = pass_value(given.planes[2]);
    arguments[first + 3] = pass_option(given.width);
}

weft_value weft_from_yuv(const weft_frame *frame, weft_matrix matrix, weft_range range,
                         const weft_video_options *options)
{
    weft_argument arguments[WEFT_MAX_PARAMETERS] = {};
    pass_frame(arguments, 2 + IMAGE_PARAMETER_COUNT, frame);
    pass_image_options(&arguments[2], matrix, range, options);
    return apply_operation(&from_yuv_operation, arguments);
}

weft_value weft_from_nv12(weft_value y, weft_value uv, weft_matrix matrix, weft_range range,
                          const weft_video_options *options)
{
    weft_argument arguments[WEFT_MAX_PARAMETERS] = {pass_value(y), pass_value(uv)};
    pass_image_options(&arguments[2], matrix, range, options);
    return apply_operation(&from_nv12_operation, arguments);
}

weft_value weft_to_yuv(weft_value image, weft_video_format format, weft_matrix matrix,
                       weft_range range, const weft_video_options *options)
{
    weft_argument arguments[WEFT_MAX_PARAMETERS] = {pass_value(image), pass_integer(format)};
    pass_image_options(&arguments[2], matrix, range, options);
    return apply_operation(&to_yuv_operation, arguments);
}

weft_value weft_to_yuv420(weft_value image, weft_matrix matrix, weft_range range,
                          const weft_video_options *options)
{
    weft_argument arguments[WEFT_MAX_PARAMETERS] = {pass_value(image)};
    pass_image_options(&arguments[1], matrix, range, options);
    return apply_operation(&to_yuv420_operation, arguments);
}

weft_value weft_convert_yuv(const weft_frame *frame, weft_video_format to,
                            const weft_convert_yuv_options *options)
{
    weft_convert_yuv_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[WEFT_MAX_PARAMETERS] = {[2] = pass_integer(to),
                                                    pass_option(chosen.chroma),
                                                    pass_option(chosen.siting),
                                                    pass_option(chosen.type),
                                                    pass_option(chosen.rounding)};
    pass_frame(arguments, 7, frame);
    return apply_operation(&convert_yuv_operation, arguments);
}
