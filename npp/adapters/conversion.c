#include "adapters/conversion.h"

#include "core/call.h"

NppStatus npp_convert(struct npp_call *call)
{
    const struct npp_convert *row = call->data;
    weft_cast_options options = {.scale = call->scale,
                                 .rounding = row ? row->rounding : call->rounding};
    return npp_store(call, 0, weft_cast(npp_source(call, 0), npp_output_type(call, 0), &options));
}

/* The two constants, if any, are the range of whichever side has floats. */
NppStatus npp_scale(struct npp_call *call)
{
    weft_type type = npp_output_type(call, 0);
    weft_rescale_options options = {};
    if (call->constant_count && call->constants[1]->numbers[0] <= call->constants[0]->numbers[0])
        return NPP_SCALE_RANGE_ERROR;
    if (type == WEFT_F32)
        options = (weft_rescale_options){.to_low = npp_constant(call, 0),
                                         .to_high = npp_constant(call, 1)};
    else if (call->constant_count)
        options =
            (weft_rescale_options){.low = npp_constant(call, 0), .high = npp_constant(call, 1)};
    options.rounding = type == WEFT_F32 ? WEFT_TIES_TO_EVEN : WEFT_TOWARD_ZERO;
    return npp_store(call, 0, weft_rescale(npp_source(call, 0), type, &options));
}
