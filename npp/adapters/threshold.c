#include "adapters/threshold.h"

#include "core/call.h"

/* The constants are the level, then perhaps the value. */
NppStatus npp_threshold(struct npp_call *call)
{
    const struct npp_threshold *row = call->data;
    int comparison = call->integer_count ? call->integers[0] : (int)row->comparison;
    if (comparison != NPP_CMP_LESS && comparison != NPP_CMP_GREATER)
        return NPP_NOT_SUPPORTED_MODE_ERROR;
    if (npp_source_type(call, 0) >= WEFT_CI16 && call->constants[0]->numbers[0] < 0)
        return NPP_THRESHOLD_NEGATIVE_LEVEL_ERROR;
    weft_threshold_options options = {};
    if (call->constant_count > 1)
        options.value = npp_constant(call, 1);
    weft_comparison side = comparison == NPP_CMP_LESS ? WEFT_LESS : WEFT_GREATER;
    return npp_store(call, 0,
                     weft_threshold(npp_source(call, 0), side, npp_constant(call, 0), &options));
}

NppStatus npp_threshold_outside(struct npp_call *call)
{
    enum { LOW, BELOW, HIGH, ABOVE };
    weft_threshold_outside_options options = {.below = npp_constant(call, BELOW),
                                              .above = npp_constant(call, ABOVE)};
    return npp_store(call, 0,
                     weft_threshold_outside(npp_source(call, 0), npp_constant(call, LOW),
                                            npp_constant(call, HIGH), &options));
}

static weft_value second_operand(struct npp_call *call)
{
    return call->source_count > 1 ? npp_source(call, 1) : npp_constant(call, 0);
}

/* Stores 255 where the test holds in every channel, else 0. */
static NppStatus store_verdict(struct npp_call *call, weft_value holds)
{
    int channels = call->sources[0]->word->count;
    weft_value all = channels > 1 ? weft_channel(holds, 0) : holds;
    for (int channel = 1; channel < channels; channel++)
        all = weft_logical_and(all, weft_channel(holds, channel));
    return npp_store(call, 0, weft_rescale(all, WEFT_U8, nullptr));
}

NppStatus npp_compare(struct npp_call *call)
{
    static weft_value (*const comparisons[])(weft_value, weft_value) = {
        [NPP_CMP_LESS] = weft_less,
        [NPP_CMP_LESS_EQ] = weft_less_equal,
        [NPP_CMP_EQ] = weft_equal,
        [NPP_CMP_GREATER_EQ] = weft_greater_equal,
        [NPP_CMP_GREATER] = weft_greater};
    int comparison = call->integers[0];
    if (comparison < NPP_CMP_LESS || comparison > NPP_CMP_GREATER)
        return NPP_NOT_SUPPORTED_MODE_ERROR;
    weft_value a = npp_source(call, 0);
    return store_verdict(call, comparisons[comparison](a, second_operand(call)));
}

/* Unlike weft_isclose, this holds for no infinity. */
NppStatus npp_compare_within(struct npp_call *call)
{
    weft_value a = npp_source(call, 0);
    weft_value distance = weft_absdiff(a, second_operand(call), nullptr);
    return store_verdict(call,
                         weft_less_equal(distance, npp_constant(call, call->constant_count - 1)));
}
