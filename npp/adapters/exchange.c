/* Setting, copying and rearranging. */
#include "adapters/exchange.h"

#include "core/call.h"

NppStatus npp_set(struct npp_call *call)
{
    return npp_store(call, 0, call->constant_count ? npp_constant(call, 0) : weft_integer(0));
}

NppStatus npp_copy(struct npp_call *call)
{
    return npp_store(call, 0, npp_source(call, 0));
}

static int64_t margin_after(int64_t size, int64_t before, int64_t source)
{
    return size > before + source ? size - before - source : 0;
}

/* What does not fit into the destination is cut off. */
NppStatus npp_copy_border(struct npp_call *call)
{
    const struct npp_copy_border *row = call->data;
    weft_pad_options options = {
        .top = call->integers[0], .left = call->integers[1], .border = row->border};
    bool lacks_edge = row->border != WEFT_CONSTANT &&
                      (call->sources[0]->width == 0 || call->sources[0]->height == 0);
    if (options.top < 0 || options.left < 0 || lacks_edge)
        return NPP_SIZE_ERROR;
    options.bottom = margin_after(call->height, options.top, call->sources[0]->height);
    options.right = margin_after(call->width, options.left, call->sources[0]->width);
    if (call->constant_count)
        options.value = npp_constant(call, 0);
    weft_value padded = weft_pad(npp_source(call, 0), &options);
    return npp_store(call, 0, weft_crop(padded, 0, 0, call->width, call->height));
}

NppStatus npp_copy_subpixel(struct npp_call *call)
{
    double dx = call->constants[0]->numbers[0];
    double dy = call->constants[1]->numbers[0];
    weft_shift_options options = {.rounding = WEFT_TIES_AWAY};
    return npp_store(call, 0, weft_shift(npp_source(call, 0), -dx, -dy, &options));
}

NppStatus npp_duplicate(struct npp_call *call)
{
    const int64_t order[NPP_MAX_PLANES] = {};
    return npp_store(
        call, 0, weft_channels(npp_source(call, 0), call->outputs[0]->word->count, order, nullptr));
}

NppStatus npp_transpose(struct npp_call *call)
{
    return npp_store(call, 0, weft_transpose(npp_source(call, 0), nullptr));
}

NppStatus npp_swap_channels(struct npp_call *call)
{
    const int *given = call->pointers[0];
    int count = call->outputs[0]->word->count;
    int64_t order[NPP_MAX_PLANES];
    for (int i = 0; i < count; i++) {
        if (given[i] < 0 || given[i] >= call->sources[0]->word->count)
            return NPP_CHANNEL_ORDER_ERROR;
        order[i] = given[i];
    }
    return npp_store(call, 0, weft_channels(npp_source(call, 0), count, order, nullptr));
}

/* In the order, 3 stands for the constant, and more leaves the destination's channel as it is. */
NppStatus npp_swap_and_add_channel(struct npp_call *call)
{
    enum { CONSTANT = 3 };
    const int *order = call->pointers[0];
    weft_value source =
        weft_merge(npp_source(call, 0), npp_constant(call, 0), (weft_value){}, (weft_value){});
    weft_value channels[NPP_MAX_PLANES];
    for (int i = 0; i < NPP_MAX_PLANES; i++) {
        if (order[i] < 0)
            return NPP_CHANNEL_ORDER_ERROR;
        channels[i] = order[i] > CONSTANT ? weft_channel(npp_source(call, 1), i)
                                          : weft_channel(source, order[i]);
    }
    return npp_store(call, 0, weft_merge(channels[0], channels[1], channels[2], channels[3]));
}
