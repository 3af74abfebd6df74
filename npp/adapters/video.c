/* Frames go to colours and back through an image of y, u and v, to which NPP's matrices apply. */
#include "adapters/video.h"

#include "core/call.h"
#include "weft/weft.h"

/* Packed 4:2:2 is described as four channels, of which a pixel has two. */
static bool is_packed(const struct npp_array *frame)
{
    return frame->word->planes == 1;
}

static weft_video_format format_of(const struct npp_array *frame, enum npp_sample_order order)
{
    static const weft_video_format packed[] = {
        [NPP_YCBCR] = WEFT_YUYV, [NPP_YCRCB] = WEFT_YVYU, [NPP_CBYCR] = WEFT_UYVY};
    const struct npp_word *word = frame->word;
    if (is_packed(frame))
        return packed[order];
    if (word->planes == 2)
        return !word->y_shift ? WEFT_NV11 : order == NPP_YCRCB ? WEFT_NV21 : WEFT_NV12;
    return word->y_shift ? WEFT_I420 : word->x_shift == 1 ? WEFT_I422 : WEFT_I411;
}

/* Where y, u or v lies among three planes, and the reverse. */
static int plane_in_order(const struct npp_array *frame, int plane, enum npp_sample_order order)
{
    return frame->word->planes == 3 && order == NPP_YCRCB && plane ? 3 - plane : plane;
}

/* NPP works on whole blocks of chroma, and warns if it leaves anything out. The flags say which
 * sides are frames, as four channels may also be colours. */
static NppStatus keep_whole_blocks(struct npp_call *call, bool from_frame, bool to_frame)
{
    struct npp_array *arrays[] = {call->sources[0], call->outputs[0]};
    const bool packed[] = {from_frame && is_packed(arrays[0]), to_frame && is_packed(arrays[1])};
    int64_t width = call->width, height = call->height;
    for (int i = 0; i < 2; i++) {
        width -= width % (packed[i] ? 2 : 1 << arrays[i]->word->x_shift);
        height -= height % (1 << arrays[i]->word->y_shift);
    }
    for (int i = 0; i < 2; i++) {
        arrays[i]->width = packed[i] ? width / 2 : width;
        arrays[i]->height = height;
    }
    return width == call->width && height == call->height ? NPP_SUCCESS : NPP_DOUBLE_SIZE_WARNING;
}

static weft_frame source_frame(struct npp_call *call, enum npp_sample_order order)
{
    const struct npp_array *source = call->sources[0];
    weft_frame frame = {format_of(source, order)};
    for (int plane = 0; plane < source->word->planes; plane++)
        frame.planes[plane] = npp_plane(call, 0, plane_in_order(source, plane, order));
    return frame;
}

static void store_frame(struct npp_call *call, weft_frame frame, enum npp_sample_order order,
                        weft_convert_yuv_options options)
{
    const struct npp_array *output = call->outputs[0];
    weft_value result = weft_convert_yuv(&frame, format_of(output, order), &options);
    for (int plane = 0; plane < output->word->planes; plane++)
        npp_store_part(call, 0, plane_in_order(output, plane, order),
                       is_packed(output) ? result
                                         : weft_part(result, weft_part_name(result, plane)));
}

static weft_value source_samples(struct npp_call *call, enum npp_sample_order order)
{
    weft_frame frame = source_frame(call, order);
    return weft_convert_yuv(&frame, WEFT_YUV24, nullptr);
}

static void store_colors(struct npp_call *call, weft_value colors, weft_value alpha)
{
    const struct npp_word *word = call->outputs[0]->word;
    if (word->count + word->alpha == 4)
        colors = weft_merge(colors, alpha, (weft_value){}, (weft_value){});
    npp_store(call, 0, colors);
}

NppStatus npp_encode(struct npp_call *call)
{
    const struct npp_encode *row = call->data;
    NppStatus warning = keep_whole_blocks(call, false, true);
    weft_value colors = npp_source(call, 0);
    if (row->gamma)
        colors =
            weft_gamma_encode(colors, WEFT_BT709_CURVE, &(weft_gamma_options){.truncate = true});
    weft_convert_yuv_options options = {.chroma = row->first_pixel ? WEFT_CHROMA_NEAREST
                                                                   : WEFT_CHROMA_LINEAR,
                                        .rounding = WEFT_TOWARD_ZERO};
    store_frame(call, (weft_frame){WEFT_YUV24, {npp_converted(colors, &row->colors)}}, row->order,
                options);
    return warning;
}

NppStatus npp_decode(struct npp_call *call)
{
    const struct npp_decode *row = call->data;
    NppStatus warning = keep_whole_blocks(call, true, false);
    store_colors(call, npp_converted(source_samples(call, row->order), &row->colors),
                 call->constant_count ? npp_constant(call, 0) : weft_integer(row->alpha));
    return warning;
}

static enum npp_sample_order twisted_order(const struct npp_array *frame)
{
    return is_packed(frame) ? NPP_CBYCR : NPP_YCBCR;
}

/* Chroma is averaged before it is rounded or saturated. */
NppStatus npp_encode_twisted(struct npp_call *call)
{
    NppStatus warning = keep_whole_blocks(call, false, true);
    weft_value colors = weft_cast(npp_source(call, 0), WEFT_F32, nullptr);
    weft_value samples =
        weft_color_twist(colors, weft_list(call->constants[0]->numbers, 12), nullptr);
    store_frame(call, (weft_frame){WEFT_YUV24, {samples}}, twisted_order(call->outputs[0]),
                (weft_convert_yuv_options){});
    return warning;
}

/* The last column is added to the samples, before the matrix. */
NppStatus npp_decode_twisted(struct npp_call *call)
{
    NppStatus warning = keep_whole_blocks(call, true, false);
    const double *given = call->constants[0]->numbers;
    struct npp_matrix matrix = {};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            matrix.weights[row][column] = *given++;
        matrix.origins[row] = -*given++;
    }
    double room[12];
    weft_value samples = source_samples(call, twisted_order(call->sources[0]));
    int opaque = npp_output_type(call, 0) == WEFT_U8 ? UINT8_MAX : UINT16_MAX;
    store_colors(call, weft_color_twist(samples, npp_matrix_list(&matrix, room), nullptr),
                 call->constant_count > 1 ? npp_constant(call, 1) : weft_integer(opaque));
    return warning;
}

/* Halves a plane along `axis`. It keeps the first of each two samples where the coordinate on the
 * other axis is even, and the second where that is odd. */
static weft_value staggered(weft_pipeline *pipeline, weft_value plane, const int64_t *shape,
                            int axis)
{
    weft_subscript kept[] = {{WEFT_RANGE, 0, 1, shape[0]}, {WEFT_RANGE, 0, 1, shape[1]}};
    weft_subscript spread[] = {kept[0], kept[1]};
    spread[axis].kind = WEFT_NEW_AXIS;
    weft_value coordinates = weft_slice(weft_arange(pipeline, WEFT_I32, shape[!axis]), spread, 2);
    kept[axis] = (weft_subscript){WEFT_RANGE, 0, 2, shape[axis] / 2};
    weft_value first = weft_slice(plane, kept, 2);
    kept[axis].start = 1;
    return weft_where(weft_bitwise_and(coordinates, weft_integer(1), nullptr),
                      weft_slice(plane, kept, 2), first);
}

/* Between 4:2:0 and 4:1:1, NPP moves every chroma sample and drops none: the two samples of a block
 * of 4 x 2 pixels lie side by side in one format, and one above the other in the other. */
static weft_frame regrouped(struct npp_call *call, weft_frame frame, bool to_420)
{
    weft_value repeated = weft_convert_yuv(&frame, WEFT_I422, nullptr);
    weft_frame result = {to_420 ? WEFT_I420 : WEFT_I411, {weft_part(repeated, "y")}};
    const int64_t shape[] = {call->sources[0]->height, call->sources[0]->width / 2};
    for (int plane = 1; plane < 3; plane++)
        result.planes[plane] =
            staggered(call->pipeline, weft_part(repeated, plane == 1 ? "u" : "v"), shape, !to_420);
    return result;
}

NppStatus npp_resample(struct npp_call *call)
{
    const struct npp_resample *row = call->data ? call->data : &(struct npp_resample){};
    const struct npp_word *from = call->sources[0]->word, *to = call->outputs[0]->word;
    NppStatus warning = keep_whole_blocks(call, true, true);
    weft_frame frame = source_frame(call, row->from);
    if ((from->y_shift && to->x_shift == 2) || (from->x_shift == 2 && to->y_shift))
        frame = regrouped(call, frame, to->y_shift);
    store_frame(call, frame, row->to, (weft_convert_yuv_options){.chroma = WEFT_CHROMA_NEAREST});
    return warning;
}
