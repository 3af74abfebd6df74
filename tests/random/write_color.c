/* Random steps that convert colours. */
#include <string.h>

#include "random/draft.h"

static int channels_of(const struct draft *draft)
{
    int axis = axis_of(&draft->layout, 'C');
    return axis < 0 ? 1 : (int)draft->layout.shape[axis];
}

static bool has_channels(const struct draft *draft, int least, int most)
{
    const weft_view *x = &draft->layout;
    return axis_of(x, 'H') >= 0 && axis_of(x, 'W') >= 0 && channels_of(draft) >= least &&
           channels_of(draft) <= most && !is_complex(x->type) && x->type != WEFT_BOOL;
}

static bool can_triple(const struct draft *draft)
{
    return draft->layout.rank < WEFT_MAX_RANK && length_of(&draft->layout) <= draft->longest;
}

/* A list, or an array of that shape. */
static void put_weights(struct draft *draft, const char *before, weft_view layout)
{
    if (chance(draft, 20)) {
        layout.type = chance(draft, 70) ? WEFT_F32 : WEFT_I8;
        put(draft, "%sv%d", before, partner_like(draft, &layout));
        return;
    }
    put(draft, "%s[", before);
    for (int i = 0; i < length_of(&layout); i++)
        put_one_of(draft, i ? ", " : "", "0 1 0.5 0.25 -0.25 0.3 -0.2 0.114 1.402 -1.7 16");
    put(draft, "]");
}

static bool gray(struct draft *draft)
{
    if (!has_channels(draft, 1, 4))
        return false;
    put_option(draft, 30, "order", "rgb bgr");
    if (channels_of(draft) >= 3 && chance(draft, 30))
        put_weights(draft, ", weights=",
                    (weft_view){.rank = 1, .shape = {between(draft, 3, channels_of(draft))}});
    put_option(draft, 30, "rounding", "even away zero");
    return true;
}

static bool from_gray(struct draft *draft)
{
    return has_channels(draft, 1, 2) && can_triple(draft);
}

static bool color_norm(struct draft *draft)
{
    put_option(draft, 80, "norm", "l1 l2 linf");
    put_option(draft, 50, "average", "true");
    put_option(draft, 40, "rounding", "even away zero");
    return has_channels(draft, 1, 4);
}

static bool color_twist(struct draft *draft)
{
    if (!has_channels(draft, 1, 4))
        return false;
    int rows = channels_of(draft) - (channels_of(draft) % 2 == 0 && chance(draft, 50));
    int columns = rows + chance(draft, 60);
    put_weights(draft, ", ", (weft_view){.rank = 2, .shape = {rows, columns}});
    if (columns == rows && chance(draft, 60))
        put_weights(draft,
                    ", offsets=", (weft_view){.rank = 1, .shape = {chance(draft, 70) ? rows : 1}});
    put_option(draft, 40, "rounding", "even away zero");
    return true;
}

static bool demosaic(struct draft *draft)
{
    put_option(draft, 100, "pattern", "rggb grbg gbrg bggr");
    put_option(draft, 60, "method", "bilinear adaptive adaptive");
    put_option(draft, 30, "order", "rgb bgr");
    put_option(draft, 30, "truncate", "true");
    return has_channels(draft, 1, 1) && can_triple(draft);
}

static bool transfer(struct draft *draft)
{
    put_option(draft, 100, "curve", "srgb bt709");
    put_option(draft, has_channels(draft, 4, 4) ? 50 : 0, "keep_alpha", "true");
    put_option(draft, 30, "truncate", "true");
    return draft->layout.type != WEFT_BOOL && !is_complex(draft->layout.type);
}

/* Any conversion between spaces, with the options that its record lists. */
static bool convert(struct draft *draft)
{
    static const char *const options[][2] = {{"matrix", "bt601 bt709 bt2020"},
                                             {"range", "limited full"},
                                             {"order", "rgb bgr"},
                                             {"linear", "true"},
                                             {"pure_root", "true"},
                                             {"truncate", "true"},
                                             {"turn", "1 6.25 255 256"}};
    for (const weft_parameter *parameter = weft_operation_named(draft->operation)->parameters;
         parameter->name; parameter++)
        for (size_t i = 0; i < sizeof options / sizeof options[0]; i++)
            if (strcmp(parameter->name, options[i][0]) == 0)
                put_option(draft, parameter->fallback ? 35 : 100, options[i][0], options[i][1]);
    bool inks = writing(draft, "from_cmyk") || strstr(draft->operation, "ycck");
    weft_type type = draft->layout.type;
    return has_channels(draft, inks ? 4 : 3, 4) &&
           (type == WEFT_U8 || type == WEFT_U16 || is_float(type));
}

const struct writer color_writers[] = {{"gray", 8, gray},
                                       {"from_gray", 1, from_gray},
                                       {"color_norm", 1, color_norm},
                                       {"color_twist", 3, color_twist},
                                       {"demosaic", 3, demosaic},
                                       {"gamma_encode", 1, transfer, true},
                                       {"gamma_decode", 1, transfer, true},
                                       {"to_ycbcr", 1, convert},
                                       {"from_ycbcr", 1, convert},
                                       {"to_analog_yuv", 1, convert},
                                       {"from_analog_yuv", 1, convert},
                                       {"to_ycc", 1, convert},
                                       {"from_ycc", 1, convert},
                                       {"to_xyz", 1, convert},
                                       {"from_xyz", 1, convert},
                                       {"to_lab", 1, convert},
                                       {"from_lab", 1, convert},
                                       {"to_luv", 1, convert},
                                       {"from_luv", 1, convert},
                                       {"to_hsv", 1, convert},
                                       {"from_hsv", 1, convert},
                                       {"to_hls", 1, convert},
                                       {"from_hls", 1, convert},
                                       {"to_cmyk", 1, convert},
                                       {"from_cmyk", 1, convert},
                                       {"to_ycck", 1, convert},
                                       {"from_ycck", 1, convert},
                                       {nullptr}};
