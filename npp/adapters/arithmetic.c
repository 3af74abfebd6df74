#include "adapters/arithmetic.h"

#include "core/call.h"

static weft_arithmetic_options options_for(const struct npp_call *call,
                                           const struct npp_roundings *rounds)
{
    weft_arithmetic_options options = npp_arithmetic_options(call);
    if (!options.rounding)
        options.rounding = (options.scale ? rounds->scaled : rounds->unscaled)[options.type];
    return options;
}

NppStatus npp_unary(struct npp_call *call)
{
    const struct npp_unary *row = call->data;
    weft_arithmetic_options options = options_for(call, &row->rounds);
    return npp_store(call, 0, row->operation(npp_source(call, 0), &options));
}

NppStatus npp_binary(struct npp_call *call)
{
    const struct npp_binary *row = call->data;
    weft_arithmetic_options options = options_for(call, &row->rounds);
    weft_value a = npp_source(call, call->source_count - 1);
    weft_value b = call->constant_count ? npp_constant(call, 0) : npp_source(call, 0);
    return npp_store(
        call, 0, row->reversed ? row->operation(b, a, &options) : row->operation(a, b, &options));
}
