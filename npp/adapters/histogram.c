/* Histograms. Each channel has its own levels, and the first constant says how many. */
#include "adapters/buffers.h"

static int64_t number(const struct npp_call *call, int constant, int channel)
{
    return (int64_t)call->constants[constant]->numbers[channel];
}

static int channel_count(const struct npp_call *call)
{
    return call->constants[0]->word->count;
}

static bool has_bins(const struct npp_call *call)
{
    for (int channel = 0; channel < channel_count(call); channel++)
        if (number(call, 0, channel) < 2)
            return false;
    return true;
}

static weft_value source_channel(struct npp_call *call, int channel)
{
    weft_value pixels = npp_plane(call, 0, 0);
    return channel_count(call) > 1 ? weft_channel(pixels, channel) : pixels;
}

NppStatus npp_histogram_even(struct npp_call *call)
{
    if (!has_bins(call))
        return NPP_HISTOGRAM_NUMBER_OF_LEVELS_ERROR;
    for (int channel = 0; channel < channel_count(call); channel++) {
        weft_histogram_options options = {.low = weft_integer(number(call, 1, channel)),
                                          .high = weft_integer(number(call, 2, channel)),
                                          .whole_widths = true};
        npp_store_part(
            call, 0, channel,
            weft_histogram(source_channel(call, channel), number(call, 0, channel) - 1, &options));
    }
    return call->status;
}

NppStatus npp_histogram_range(struct npp_call *call)
{
    if (!has_bins(call))
        return NPP_HISTOGRAM_NUMBER_OF_LEVELS_ERROR;
    for (int channel = 0; channel < channel_count(call); channel++) {
        weft_value levels = npp_table(call, 0, channel, number(call, 0, channel));
        npp_store_part(call, 0, channel,
                       weft_histogram_with_edges(source_channel(call, channel), levels, nullptr));
    }
    return call->status;
}

NppStatus npp_histogram_buffer_size(struct npp_call *call)
{
    return has_bins(call) ? npp_buffer_size(call) : NPP_HISTOGRAM_NUMBER_OF_LEVELS_ERROR;
}

/* The edges that `whole_widths` gives. */
NppStatus npp_even_levels(struct npp_call *call)
{
    Npp32s *levels = call->pointers[0];
    int64_t bins = call->integers[0] - 1LL, low = call->integers[1], span = call->integers[2] - low;
    if (bins < 1)
        return NPP_HISTOGRAM_NUMBER_OF_LEVELS_ERROR;
    int64_t wider = (span % bins + bins) % bins, width = (span - wider) / bins;
    for (int64_t k = 0; k <= bins; k++)
        levels[k] = (Npp32s)(low + k * width + (k < wider ? k : wider));
    return NPP_SUCCESS;
}
