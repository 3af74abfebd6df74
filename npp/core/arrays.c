/* From a call's arrays to values, and back. */
#include "core/call.h"

static int64_t shrunk(int64_t size, int shift)
{
    return (size + ((int64_t)1 << shift) - 1) >> shift;
}

/* What an element's address must be a multiple of. */
static int64_t alignment_of(weft_type type)
{
    return (int64_t)weft_type_size(type) / (type >= WEFT_CI16 ? 2 : 1);
}

static void check_step(struct npp_call *call, const weft_view *view)
{
    /* After a pointer to one channel, the last pixel's other channels need not be there. */
    int64_t last = view->rank == 3 ? view->strides[1] : (int64_t)weft_type_size(view->type);
    if (view->strides[0] <= 0 || view->strides[0] < (view->shape[1] - 1) * view->strides[1] + last)
        npp_fail(call, NPP_STEP_ERROR);
    if (view->strides[0] % alignment_of(view->type))
        npp_fail(call, NPP_NOT_EVEN_STEP_ERROR);
}

static weft_view plane_view(struct npp_call *call, const struct npp_array *array, int plane)
{
    const struct npp_word *word = array->word;
    int64_t size = (int64_t)weft_type_size(word->type);
    weft_view view = {array->data[plane], call->device, word->type, 1, nullptr,
                      {array->width},     {size}};
    if (!word->pitched)
        return view;
    /* The second of two planes holds pairs. */
    bool pairs = word->planes == 2 && plane == 1;
    int channels = word->planes > 1 ? 1 + pairs : word->count + word->alpha;
    view.rank = channels > 1 ? 3 : 2;
    view.shape[0] = shrunk(array->height, plane ? word->y_shift : 0);
    view.shape[1] = shrunk(array->width, plane ? word->x_shift : 0);
    view.shape[2] = channels;
    view.strides[0] = array->steps[plane];
    view.strides[1] = size * (word->planes > 1 ? channels : word->pixel);
    view.strides[2] = size;
    check_step(call, &view);
    return view;
}

static void check_alignment(struct npp_call *call, const weft_view *view)
{
    if ((uintptr_t)view->data % (uintptr_t)alignment_of(view->type))
        npp_fail(call, NPP_ALIGNMENT_ERROR);
}

weft_value npp_load(struct npp_call *call, weft_view view)
{
    view.device = call->device;
    check_alignment(call, &view);
    return weft_from(call->pipeline, &view);
}

/* Once, so that an array that is both read and kept in part is loaded once. */
static weft_value loaded(struct npp_call *call, struct npp_array *array, int plane)
{
    if (!array->loaded[plane].pipeline)
        array->loaded[plane] = npp_load(call, plane_view(call, array, plane));
    return array->loaded[plane];
}

weft_value npp_plane(struct npp_call *call, int source, int plane)
{
    return loaded(call, call->sources[source], plane);
}

static weft_value without_alpha(weft_value image, int colors)
{
    return colors == 1 ? weft_channel(image, 0)
                       : weft_channels(image, colors, (int64_t[]){0, 1, 2}, nullptr);
}

weft_value npp_source(struct npp_call *call, int source)
{
    const struct npp_word *word = call->sources[source]->word;
    weft_value planes[NPP_MAX_PLANES] = {};
    for (int plane = 0; plane < word->planes; plane++)
        planes[plane] = npp_plane(call, source, plane);
    if (word->planes > 1)
        return weft_merge(planes[0], planes[1], planes[2], planes[3]);
    if (call->coi)
        return weft_channel(planes[0], call->coi - 1);
    return word->alpha ? without_alpha(planes[0], word->count) : planes[0];
}

weft_value npp_mask(struct npp_call *call)
{
    return call->mask ? loaded(call, call->mask, 0) : (weft_value){};
}

weft_value npp_table(struct npp_call *call, int table, int part, int64_t length)
{
    struct npp_array *array = call->tables[table];
    array->width = length;
    return loaded(call, array, part);
}

static weft_view layout_of(weft_value value)
{
    weft_description description = {};
    weft_describe(value, &description);
    return description.layout;
}

static weft_value as_type(weft_value value, weft_type type)
{
    return layout_of(value).type == type ? value : weft_cast(value, type, nullptr);
}

static NppStatus add_store(struct npp_call *call, weft_value value, const weft_view *view)
{
    check_alignment(call, view);
    if (call->store_count == NPP_MAX_STORES)
        return npp_fail(call, NPP_BAD_ARGUMENT_ERROR);
    call->stores[call->store_count++] = (struct npp_store){as_type(value, view->type), *view};
    return call->status;
}

static NppStatus store_result(struct npp_call *call, const struct npp_array *array, int part,
                              weft_value value)
{
    weft_type type = array->word->type;
    value = as_type(value, type);
    weft_view view = layout_of(value);
    view.type = type;
    view.device = call->device;
    view.data = array->word->listed ? array->data[part]
                                    : array->data[0] + (size_t)part * weft_type_size(type);
    return add_store(call, value, &view);
}

static void take_size(struct npp_array *array, weft_value value)
{
    weft_view layout = layout_of(value);
    array->height = array->word->pitched ? layout.shape[0] : 1;
    array->width = layout.shape[array->word->pitched];
}

static bool is_constant(weft_value value)
{
    return value.kind > WEFT_STEP || layout_of(value).rank == 0;
}

static weft_value filled(struct npp_call *call, const struct npp_word *word, weft_view view,
                         weft_value constant)
{
    view.shape[2] -= word->alpha;
    return weft_full(call->pipeline, view.type, view.rank, view.shape, constant);
}

/* Writing three bytes of four would make the memory system read the fourth in any case. */
static weft_value with_own_alpha(struct npp_call *call, struct npp_array *array, weft_value colors)
{
    weft_value alpha = weft_channel(loaded(call, array, 0), array->word->count);
    return weft_merge(colors, alpha, (weft_value){}, (weft_value){});
}

static NppStatus store_plane(struct npp_call *call, struct npp_array *array, int plane,
                             weft_value value)
{
    const struct npp_word *word = array->word;
    if (word->free && plane == 0)
        take_size(array, value);
    weft_view view = plane_view(call, array, plane);
    if (is_constant(value) || layout_of(value).rank < view.rank - 1)
        value = filled(call, word, view, value);
    value = as_type(value, word->type);
    if (word->alpha && layout_of(value).shape[2] <= word->count)
        value = with_own_alpha(call, array, value);
    if (call->mask)
        value = weft_where(npp_mask(call), value, loaded(call, array, plane));
    return add_store(call, value, &view);
}

NppStatus npp_store_part(struct npp_call *call, int output, int part, weft_value value)
{
    struct npp_array *array = call->outputs[output];
    if (array->word->kind == NPP_WORD_RESULT)
        return store_result(call, array, part, value);
    return store_plane(call, array, part, value);
}

NppStatus npp_store(struct npp_call *call, int output, weft_value value)
{
    int planes = call->outputs[output]->word->planes;
    if (planes == 1)
        return npp_store_part(call, output, 0, value);
    for (int plane = 0; plane < planes; plane++)
        npp_store_part(call, output, plane, weft_channel(value, plane));
    return call->status;
}
