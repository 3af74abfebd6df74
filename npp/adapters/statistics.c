#include "adapters/statistics.h"

#include "core/call.h"

static bool has_scale_factor(const struct npp_call *call)
{
    for (int i = 0; i < call->function->word_count; i++)
        if (call->function->words[i].kind == NPP_WORD_SCALE)
            return true;
    return false;
}

/* A statistic that is to be scaled keeps its own wide type until then. */
static weft_reduce_options options_of(struct npp_call *call)
{
    return (weft_reduce_options){.mask = npp_mask(call),
                                 .per = WEFT_PER_CHANNEL,
                                 .type = has_scale_factor(call) ? WEFT_NO_TYPE
                                                                : npp_output_type(call, 0)};
}

static NppStatus store_scaled(struct npp_call *call, int output, weft_value value)
{
    if (has_scale_factor(call))
        value = weft_cast(value, npp_output_type(call, output),
                          &(weft_cast_options){.scale = call->scale});
    return npp_store(call, output, value);
}

static bool is_empty(const struct npp_call *call)
{
    return call->width == 0 || call->height == 0;
}

NppStatus npp_statistic(struct npp_call *call)
{
    const struct npp_statistic *row = call->data;
    if (is_empty(call) && row->is_extreme)
        return NPP_SIZE_ERROR;
    weft_reduce_options options = options_of(call);
    options.per = row->pools_channels ? WEFT_PER_ARRAY : WEFT_PER_CHANNEL;
    options.ddof = row->ddof;
    weft_value x = npp_source(call, 0);
    x = row->of_one ? row->of_one(x, &options) : row->of_two(x, npp_source(call, 1), &options);
    for (int i = 0; i < call->output_count; i++)
        store_scaled(call, i, row->parts[i] ? weft_part(x, row->parts[i]) : x);
    return call->status;
}

NppStatus npp_norm(struct npp_call *call)
{
    const struct npp_norm *row = call->data;
    weft_reduce_options options = options_of(call);
    weft_value a = npp_source(call, 0);
    if (call->source_count == 1)
        return store_scaled(call, 0, weft_norm(a, row->norm, &options));
    auto operation = row->relative ? weft_norm_relative : weft_norm_difference;
    return store_scaled(call, 0, operation(a, npp_source(call, 1), row->norm, &options));
}

NppStatus npp_squared_norm(struct npp_call *call)
{
    weft_value x = npp_source(call, 0);
    if (call->source_count == 2)
        x = weft_subtract(x, npp_source(call, 1), &(weft_arithmetic_options){.type = WEFT_I32});
    return store_scaled(call, 0, weft_dot(x, x, nullptr));
}

/* A sum of products of 32 bits could wrap in 64. */
NppStatus npp_long_dot(struct npp_call *call)
{
    weft_reduce_options options = {.type = npp_output_type(call, 0) == WEFT_CI32 ? WEFT_CF64
                                                                                 : WEFT_F64};
    weft_value a = npp_source(call, 0);
    return store_scaled(call, 0, weft_dot(a, npp_source(call, 1), &options));
}

NppStatus npp_psnr(struct npp_call *call)
{
    weft_reduce_options options = options_of(call);
    weft_value a = npp_source(call, 0);
    return npp_store(call, 0, weft_psnr(a, npp_source(call, 1), (weft_value){}, &options));
}

NppStatus npp_count_in_range(struct npp_call *call)
{
    const struct npp_constant *low = call->constants[0], *high = call->constants[1];
    for (int i = 0; i < low->word->count; i++)
        if (low->numbers[i] > high->numbers[i])
            return NPP_RANGE_ERROR;
    weft_reduce_options options = options_of(call);
    return npp_store(call, 0,
                     weft_count_in_range(npp_source(call, 0), npp_constant(call, 0),
                                         npp_constant(call, 1), &options));
}

NppStatus npp_zero_crossing(struct npp_call *call)
{
    static const weft_crossing kinds[] = {[nppZCR] = WEFT_CROSSING_OPPOSITE,
                                          [nppZCXor] = WEFT_CROSSING_NEGATIVE,
                                          [nppZCC] = WEFT_CROSSING_HALVES};
    int mode = call->integers[0];
    if (mode < nppZCR || mode > nppZCC)
        return NPP_ZC_MODE_NOT_SUPPORTED_ERROR;
    weft_reduce_options options = options_of(call);
    return npp_store(call, 0,
                     weft_count_zero_crossings(npp_source(call, 0), kinds[mode], &options));
}

struct place {
    weft_value x, y;
};

/* In f64, which holds any index, since 64-bit division is slow. */
static struct place place_of(const struct npp_call *call, weft_value index)
{
    static const weft_arithmetic_options down = {.type = WEFT_I32, .rounding = WEFT_TOWARD_ZERO};
    weft_value width = weft_integer(call->width);
    index = weft_cast(index, WEFT_F64, nullptr);
    weft_value y = weft_divide(index, width, &down);
    weft_value row = weft_multiply(weft_cast(y, WEFT_F64, nullptr), width, nullptr);
    return (struct place){weft_subtract(index, row, nullptr), y};
}

NppStatus npp_extreme(struct npp_call *call)
{
    const struct npp_extreme *row = call->data;
    if (is_empty(call))
        return NPP_SIZE_ERROR;
    weft_reduce_options options = options_of(call);
    weft_value found = row->operation(npp_source(call, 0), &options);
    weft_value index = weft_part(found, "index");
    npp_store(call, 0, weft_part(found, "value"));
    if (call->output_count == 2)
        return npp_store(call, 1, index);
    struct place place = place_of(call, index);
    npp_store(call, 1, place.x);
    return npp_store(call, 2, place.y);
}

NppStatus npp_signal_extremes(struct npp_call *call)
{
    static const char *const parts[] = {"min", "min_index", "max", "max_index"};
    if (is_empty(call))
        return NPP_SIZE_ERROR;
    weft_value found = weft_minmax_with_index(npp_source(call, 0), nullptr);
    for (int i = 0; i < call->output_count; i++)
        npp_store(call, i, weft_part(found, parts[i]));
    return call->status;
}

/* Both values, then both points. All are 0 under an empty mask. */
NppStatus npp_image_extremes(struct npp_call *call)
{
    if (is_empty(call))
        return NPP_SIZE_ERROR;
    weft_reduce_options options = options_of(call);
    weft_value found = weft_minmax_with_index(npp_source(call, 0), &options);
    for (int i = 0; i < 2; i++) {
        weft_value value = weft_part(found, i ? "max" : "min");
        weft_value index = weft_part(found, i ? "max_index" : "min_index");
        if (call->mask) {
            value = weft_where(weft_greater_equal(index, weft_integer(0)), value, weft_integer(0));
            index = weft_maximum(index, weft_integer(0), nullptr);
        }
        struct place place = place_of(call, index);
        npp_store(call, i, value);
        npp_store_part(call, 2 + i, 0, place.x);
        npp_store_part(call, 2 + i, 1, place.y);
    }
    return call->status;
}
