/* The arithmetic of images and of signals. */
#include "adapters/arithmetic.h"

#include "core/call.h"

const struct npp_roundings npp_image_quotients = {
    .unscaled = {[WEFT_I32] = WEFT_TOWARD_ZERO,
                 [WEFT_CI16] = WEFT_TOWARD_ZERO,
                 [WEFT_CI32] = WEFT_TOWARD_ZERO},
    .scaled = {[WEFT_CI32] = WEFT_TOWARD_ZERO},
};

const struct npp_roundings npp_signal_quotients = {
    .unscaled = {[WEFT_U8] = WEFT_TOWARD_ZERO,
                 [WEFT_I32] = WEFT_TOWARD_ZERO,
                 [WEFT_CI16] = WEFT_TOWARD_ZERO},
};

const struct npp_roundings npp_signal_constant_quotients = {
    .unscaled = {[WEFT_U8] = WEFT_TOWARD_ZERO,
                 [WEFT_U16] = WEFT_TIES_AWAY,
                 [WEFT_CI16] = WEFT_TOWARD_ZERO},
};

const struct npp_roundings npp_signal_roots = {.unscaled = {[WEFT_CI16] = WEFT_TOWARD_ZERO}};

static weft_arithmetic_options options_for(const struct npp_call *call,
                                           const struct npp_roundings *roundings)
{
    weft_arithmetic_options options = npp_arithmetic_options(call);
    if (roundings)
        options.rounding = (options.scale ? roundings->scaled : roundings->unscaled)[options.type];
    return options;
}

static weft_value last_source(struct npp_call *call)
{
    return npp_source(call, call->source_count - 1);
}

static weft_value other_operand(struct npp_call *call)
{
    return call->constant_count ? npp_constant(call, 0) : npp_source(call, 0);
}

NppStatus npp_unary(struct npp_call *call)
{
    const struct npp_unary *row = call->data;
    weft_arithmetic_options options = options_for(call, row->roundings);
    return npp_store(call, 0, row->operation(npp_source(call, 0), &options));
}

NppStatus npp_binary(struct npp_call *call)
{
    const struct npp_binary *row = call->data;
    weft_arithmetic_options options = options_for(call, row->roundings);
    weft_value a = last_source(call);
    weft_value b = other_operand(call);
    return npp_store(
        call, 0, row->reversed ? row->operation(b, a, &options) : row->operation(a, b, &options));
}

NppStatus npp_bitwise(struct npp_call *call)
{
    const struct npp_bitwise *row = call->data;
    weft_value a = last_source(call);
    return npp_store(call, 0, row->operation(a, other_operand(call), nullptr));
}

NppStatus npp_bitwise_not(struct npp_call *call)
{
    return npp_store(call, 0, weft_bitwise_not(npp_source(call, 0), nullptr));
}

NppStatus npp_multiply_scaled(struct npp_call *call)
{
    weft_multiply_scaled_options options = {.rounding = WEFT_TOWARD_ZERO};
    weft_value a = last_source(call);
    return npp_store(call, 0, weft_multiply_scaled(a, other_operand(call), &options));
}

/* A square where there is one factor. */
NppStatus npp_add_product(struct npp_call *call)
{
    weft_arithmetic_options options = npp_arithmetic_options(call);
    weft_value a = npp_source(call, 0);
    weft_value b = call->source_count == 3 ? npp_source(call, 1) : other_operand(call);
    return npp_store(call, 0, weft_multiply_add(a, b, last_source(call), &options));
}

NppStatus npp_add_weighted(struct npp_call *call)
{
    weft_value total = last_source(call);
    weft_value x = npp_source(call, 0);
    return npp_store(call, 0, weft_accumulate_weighted(total, x, npp_constant(call, 0), nullptr));
}

NppStatus npp_normalize(struct npp_call *call)
{
    static const struct npp_roundings roundings = {
        .unscaled = {[WEFT_I16] = WEFT_TOWARD_ZERO, [WEFT_CI16] = WEFT_TOWARD_ZERO},
        .scaled = {[WEFT_I16] = WEFT_TIES_AWAY},
    };
    weft_arithmetic_options options = options_for(call, &roundings);
    weft_value x = npp_source(call, 0);
    weft_value offset = npp_constant(call, 0);
    return npp_store(call, 0, weft_normalize(x, offset, npp_constant(call, 1), &options));
}

NppStatus npp_decibels(struct npp_call *call)
{
    static const struct npp_roundings roundings = {.unscaled = {[WEFT_I32] = WEFT_TOWARD_ZERO}};
    weft_arithmetic_options options = options_for(call, &roundings);
    weft_value bels = weft_log10(npp_source(call, 0), &(weft_arithmetic_options){.type = WEFT_F64});
    return npp_store(call, 0, weft_multiply(bels, weft_integer(10), &options));
}

NppStatus npp_cauchy_derivatives(struct npp_call *call)
{
    weft_value x = npp_source(call, 0);
    weft_value width = npp_constant(call, 0);
    npp_store(call, 0, weft_cauchy_derivative(x, width, nullptr));
    return npp_store(call, 1, weft_cauchy_second_derivative(x, width, nullptr));
}

/* Each sum leaves out its own element. */
NppStatus npp_running_sum(struct npp_call *call)
{
    weft_value x = npp_source(call, 0);
    weft_value sums = weft_cumsum(x, &(weft_scan_options){.type = npp_output_type(call, 0)});
    return npp_store(call, 0, weft_subtract(sums, x, &(weft_arithmetic_options){.wrap = true}));
}
