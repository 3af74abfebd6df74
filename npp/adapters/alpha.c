/* Compositing and colour keys. */
#include "core/call.h"

/* NPP's results are premultiplied under every operator. */
static weft_composite_options composite_options(struct npp_call *call)
{
    static const weft_composite_mode modes[] = {WEFT_SOURCE_OVER, WEFT_SOURCE_IN,
                                                WEFT_SOURCE_OUT,  WEFT_SOURCE_ATOP,
                                                WEFT_SOURCE_XOR,  WEFT_SOURCE_PLUS};
    int mode = call->integers[0];
    if (mode >= NPPI_OP_ALPHA_OVER && mode <= NPPI_OP_ALPHA_PLUS)
        return (weft_composite_options){modes[mode], WEFT_PREMULTIPLIED_RESULT};
    if (mode >= NPPI_OP_ALPHA_OVER_PREMUL && mode <= NPPI_OP_ALPHA_PLUS_PREMUL)
        return (weft_composite_options){modes[mode - NPPI_OP_ALPHA_OVER_PREMUL],
                                        WEFT_PREMULTIPLIED_ALL};
    if (mode != NPPI_OP_ALPHA_PREMUL)
        npp_fail(call, NPP_NOT_SUPPORTED_MODE_ERROR);
    return (weft_composite_options){WEFT_SOURCE_ONLY, WEFT_PREMULTIPLIED_RESULT};
}

static weft_value with_alpha(weft_value colors, weft_value alpha)
{
    return weft_merge(colors, alpha, (weft_value){}, (weft_value){});
}

/* An AC4 destination takes the first constant as its alpha. */
static NppStatus store_premultiplied(struct npp_call *call, weft_value colors)
{
    bool has_alpha = call->outputs[0]->word->alpha;
    return npp_store(call, 0, has_alpha ? with_alpha(colors, npp_constant(call, 0)) : colors);
}

NppStatus npp_composite(struct npp_call *call)
{
    weft_composite_options options = composite_options(call);
    weft_value source = npp_plane(call, 0, 0);
    return npp_store(call, 0, weft_composite(source, npp_plane(call, 1, 0), &options));
}

/* The two sources, with the first two constants times `scale` as their alphas. */
static weft_value blended(struct npp_call *call, double scale)
{
    weft_composite_options options = composite_options(call);
    options.alpha = weft_number(call->constants[0]->numbers[0] * scale);
    options.backdrop_alpha = weft_number(call->constants[1]->numbers[0] * scale);
    weft_value source = npp_source(call, 0);
    return weft_composite(source, npp_source(call, 1), &options);
}

NppStatus npp_composite_constants(struct npp_call *call)
{
    weft_value colors = blended(call, 1);
    return call->integers[0] == NPPI_OP_ALPHA_PREMUL ? store_premultiplied(call, colors)
                                                     : npp_store(call, 0, colors);
}

NppStatus npp_premultiply(struct npp_call *call)
{
    return npp_store(call, 0, weft_premultiply(npp_plane(call, 0, 0), nullptr));
}

NppStatus npp_premultiply_constant(struct npp_call *call)
{
    weft_premultiply_options options = {.alpha = npp_constant(call, 0)};
    return store_premultiplied(call, weft_premultiply(npp_source(call, 0), &options));
}

NppStatus npp_color_key(struct npp_call *call)
{
    weft_value image = npp_source(call, 0);
    return npp_store(call, 0,
                     weft_color_key(image, npp_constant(call, 0), npp_source(call, 1), nullptr));
}

/* Here alone, NPP takes 256 for opaque. */
NppStatus npp_composite_color_key(struct npp_call *call)
{
    weft_value own_alpha = weft_channel(npp_plane(call, 2, 0), 3);
    weft_color_key_options options = {.foreground =
                                          with_alpha(blended(call, 255.0 / 256), own_alpha)};
    weft_value keyed = weft_color_key(npp_plane(call, 0, 0), npp_constant(call, 2),
                                      npp_plane(call, 1, 0), &options);
    return npp_store(call, 0, keyed);
}
