/* Curves, palettes and colour cubes. Each channel's table has a pointer of its own, so channels are
 * looked up one by one and then merged. */
#include "adapters/lookup.h"

#include "core/call.h"

static weft_value merged(const weft_value channels[NPP_MAX_PLANES])
{
    return channels[1].kind == WEFT_ABSENT
               ? channels[0]
               : weft_merge(channels[0], channels[1], channels[2], channels[3]);
}

static int source_bits(const struct npp_call *call)
{
    return 8 * (int)weft_type_size(npp_source_type(call, 0));
}

static bool is_level_count(const struct npp_call *call, int count)
{
    return count >= 2 && count <= (source_bits(call) == 8 ? 256 : 1024);
}

NppStatus npp_curve(struct npp_call *call)
{
    enum { VALUES, LEVELS };
    const struct npp_curve *row = call->data;
    const int *counts = call->integer_count ? call->integers : call->pointers[0];
    weft_interp_options options = {.curve = row->curve, .keep_outside = true};
    if (row->curve != WEFT_CURVE_STEP)
        options.rounding = WEFT_TOWARD_ZERO;
    options.round_rise = row->curve == WEFT_CURVE_LINEAR;
    weft_value image = npp_source(call, 0);
    weft_value channels[NPP_MAX_PLANES] = {};
    for (int i = 0; i < call->sources[0]->word->count; i++) {
        if (!is_level_count(call, counts[i]))
            return NPP_LUT_NUMBER_OF_LEVELS_ERROR;
        weft_value levels = npp_table(call, LEVELS, i, counts[i]);
        weft_value values = npp_table(call, VALUES, i, counts[i]);
        channels[i] = weft_interp(weft_channel(image, i), levels, values, &options);
    }
    return npp_store(call, 0, merged(channels));
}

/* From 0 at the first of a side's levels to 1 at the last. */
static weft_value place_along_side(weft_value channel, const Npp8u *given, int count)
{
    double levels[UINT8_MAX + 1], places[UINT8_MAX + 1];
    for (int i = 0; i < count; i++) {
        levels[i] = given[i];
        places[i] = i / (count - 1.0);
    }
    return weft_interp(channel, weft_list(levels, count), weft_list(places, count),
                       &(weft_interp_options){.type = WEFT_F32});
}

NppStatus npp_trilinear(struct npp_call *call)
{
    enum { SIDES = 3 };
    const Npp8u *const *levels = call->pointers[0];
    const int *counts = call->pointers[1];
    weft_value image = npp_plane(call, 0, 0);
    weft_value places[NPP_MAX_PLANES] = {};
    for (int i = 0; i < SIDES; i++) {
        if (!levels[i])
            return NPP_NULL_POINTER_ERROR;
        if (!is_level_count(call, counts[i]))
            return NPP_LUT_NUMBER_OF_LEVELS_ERROR;
        places[i] = place_along_side(weft_channel(image, i), levels[i], counts[i]);
    }
    int64_t row = 4 * (int64_t)counts[0];
    weft_value cube = npp_load(call, (weft_view){.data = call->tables[0]->data[0],
                                                 .type = WEFT_U8,
                                                 .rank = 4,
                                                 .shape = {counts[2], counts[1], counts[0], 4},
                                                 .strides = {row * counts[1], row, 4, 1}});
    weft_value colors = weft_channels(weft_lookup3d(merged(places), cube, nullptr), SIDES,
                                      (int64_t[]){0, 1, 2}, nullptr);
    if (call->outputs[0]->word->alpha)
        return npp_store(call, 0, colors);
    return npp_store(call, 0,
                     merged((weft_value[NPP_MAX_PLANES]){colors, weft_channel(image, SIDES)}));
}

struct indices {
    weft_value image; /* the source's low bits */
    int64_t count;    /* of a palette's entries */
};

/* The count of bits is the last integer. */
static struct indices indices_of(struct npp_call *call)
{
    int bits = call->integers[call->integer_count - 1];
    if (bits < 1 || bits > source_bits(call)) {
        npp_fail(call, NPP_LUT_PALETTE_BITSIZE_ERROR);
        return (struct indices){};
    }
    struct indices indices = {npp_source(call, 0), (int64_t)1 << bits};
    if (bits < source_bits(call))
        indices.image = weft_bitwise_and(indices.image, weft_integer(indices.count - 1), nullptr);
    return indices;
}

static weft_value looked_up(struct npp_call *call, struct indices indices, int channel, int table)
{
    return weft_lookup(weft_channel(indices.image, channel),
                       npp_table(call, 0, table, indices.count), nullptr);
}

NppStatus npp_palette(struct npp_call *call)
{
    struct indices indices = indices_of(call);
    if (call->status)
        return call->status;
    weft_value channels[NPP_MAX_PLANES] = {};
    for (int i = 0; i < call->sources[0]->word->count; i++)
        channels[i] = looked_up(call, indices, i, i);
    return npp_store(call, 0, merged(channels));
}

NppStatus npp_palette_of_colors(struct npp_call *call)
{
    struct indices indices = indices_of(call);
    if (call->status)
        return call->status;
    weft_value palette =
        weft_reshape(npp_table(call, 0, 0, 3 * indices.count), 2, (int64_t[]){indices.count, 3});
    return npp_store(call, 0, weft_lookup(indices.image, palette, nullptr));
}

/* An alpha that the type does not hold leaves the destination's as it is. */
NppStatus npp_palette_swap(struct npp_call *call)
{
    const struct npp_palette_swap *row = call->data;
    struct indices indices = indices_of(call);
    if (call->status)
        return call->status;
    weft_value channels[NPP_MAX_PLANES];
    for (int i = 0; i < 3; i++)
        channels[i] = looked_up(call, indices, 2 - i, row->swaps_tables ? 2 - i : i);
    int alpha = call->integers[0];
    bool is_held = alpha >= 0 && alpha < 1 << source_bits(call);
    channels[3] = is_held ? weft_integer(alpha) : weft_channel(npp_source(call, 1), 3);
    return npp_store(call, 0, merged(channels));
}
