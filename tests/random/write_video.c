/* Writers of the video operations. The operand is luma, a packed frame or an image. */
#include <string.h>

#include "random/draft.h"

static const struct format {
    const char *name;
    const char *parts; /* NULL for a packed format */
    int across, down;  /* pixels to a chroma sample, or to a packed group */
    int channels;
    weft_type stored; /* where the format fixes it */
} formats[] = {
    {"i420", "y u v", 2, 2, 1},
    {"nv12", "y uv", 2, 2, 1},
    {"yv12", "y u v", 2, 2, 1},
    {"i422", "y u v", 2, 1, 1},
    {"i411", "y u v", 4, 1, 1},
    {"i444", "y u v", 1, 1, 1},
    {"nv21", "y uv", 2, 2, 1},
    {"nv16", "y uv", 2, 1, 1},
    {"nv11", "y uv", 4, 1, 1},
    {"p010", "y uv", 2, 2, 1, WEFT_U16},
    {"p016", "y uv", 2, 2, 1, WEFT_U16},
    {"p210", "y uv", 2, 1, 1, WEFT_U16},
    {"yuyv", nullptr, 2, 1, 4},
    {"yvyu", nullptr, 2, 1, 4},
    {"uyvy", nullptr, 2, 1, 4},
    {"uyvp", nullptr, 2, 1, 5, WEFT_U8},
    {"v210", nullptr, 6, 1, 4, WEFT_U32},
    {"y410", nullptr, 1, 1, 1, WEFT_U32},
    {"yuv24", nullptr, 1, 1, 3},
};

enum { I420, NV12, FORMATS = sizeof formats / sizeof *formats };

static const struct format *any_format(struct draft *draft)
{
    return &formats[between(draft, 0, FORMATS - 1)];
}

static int64_t channels_of(const weft_view *view)
{
    return axis_of(view, 'C') < 0 ? 1 : view->shape[axis_of(view, 'C')];
}

/* Whether x is an image of the type or else of any samples' type. */
static bool suits(const struct draft *draft, weft_type type)
{
    const weft_view *x = &draft->layout;
    bool holds_samples =
        x->type == WEFT_U8 || x->type == WEFT_U16 || (is_float(x->type) && !is_complex(x->type));
    return (type ? x->type == type : holds_samples) && axis_of(x, 'H') >= 0 &&
           axis_of(x, 'W') >= 0 && x->rank < WEFT_MAX_RANK && length_of(x) <= draft->longest;
}

/* New inputs have the default roles, so chroma needs luma that has them too. */
static bool put_chroma(struct draft *draft, const struct format *format)
{
    const weft_view *y = &draft->layout;
    int rows = y->rank == 4;
    if (y->rank > 4 || axis_of(y, 'H') != rows || axis_of(y, 'W') != rows + 1 ||
        (y->rank > 2 && axis_of(y, 'C') != rows + 2) || (rows && role_of(y, 0) != 'N'))
        return false;
    bool pairs = strstr(format->parts, "uv");
    weft_view chroma = {
        .type = y->type, .rank = pairs ? rows + 3 : y->rank, .shape = {y->shape[0]}};
    chroma.shape[rows] = (y->shape[rows] + format->down - 1) / format->down;
    chroma.shape[rows + 1] = (y->shape[rows + 1] + format->across - 1) / format->across;
    chroma.shape[rows + 2] = chroma.rank > 2 ? 1 + pairs : 0;
    put(draft, ", %s=v%d", pairs ? "uv" : "u", partner_like(draft, &chroma));
    if (!pairs)
        put(draft, ", v=v%d", partner_like(draft, &chroma));
    return true;
}

static bool put_frame(struct draft *draft, const struct format *format)
{
    if (!suits(draft, format->stored))
        return false;
    int64_t channels = channels_of(&draft->layout);
    int64_t columns = draft->layout.shape[axis_of(&draft->layout, 'W')];
    if (channels != format->channels)
        return channels == 2 && format->channels == 4 && !format->stored && columns % 2 == 0;
    if (format->parts)
        return put_chroma(draft, format);
    if (columns > 0 && chance(draft, 50))
        put(draft, ", width=%d",
            (int)columns * format->across - between(draft, 0, format->across - 1));
    return true;
}

static void put_resampling(struct draft *draft)
{
    put_option(draft, 50, "chroma", "auto nearest linear linear");
    put_option(draft, 50, "siting", "center left top_left");
}

static void put_coding(struct draft *draft)
{
    put_option(draft, 100, "matrix", "bt601 bt709 bt2020");
    put_option(draft, 100, "range", "limited full");
    put_option(draft, 30, "order", "rgb bgr");
    put_resampling(draft);
}

static void put_type(struct draft *draft)
{
    put_option(draft, 25, "type", "u8 u8 u16 f16 bf16 f32 f64");
}

static void put_result(struct draft *draft, const struct format *format)
{
    if (!format->stored)
        put_type(draft);
    if (format->parts)
        put_one_of(draft, ").", format->parts);
}

static bool decode(struct draft *draft)
{
    const struct format *format = writing(draft, "from_nv12") ? &formats[NV12] : any_format(draft);
    if (writing(draft, "from_yuv"))
        put(draft, ", %s", format->name);
    put_coding(draft);
    put_type(draft);
    return put_frame(draft, format);
}

static bool encode(struct draft *draft)
{
    const struct format *format = writing(draft, "to_yuv420") ? &formats[I420] : any_format(draft);
    if (writing(draft, "to_yuv"))
        put(draft, ", %s", format->name);
    put_coding(draft);
    put_result(draft, format);
    int64_t channels = channels_of(&draft->layout);
    return suits(draft, WEFT_NO_TYPE) && (channels == 3 || channels == 4);
}

static bool convert(struct draft *draft)
{
    const struct format *from = any_format(draft), *to = any_format(draft);
    put(draft, ", %s, %s", from->name, to->name);
    put_resampling(draft);
    put_option(draft, 40, "rounding", "even away zero");
    bool suited = put_frame(draft, from);
    put_result(draft, to);
    return suited;
}

const struct writer video_writers[] = {{"from_yuv", 6, decode},     {"from_nv12", 6, decode},
                                       {"to_yuv", 2, encode},       {"to_yuv420", 1, encode},
                                       {"convert_yuv", 6, convert}, {nullptr}};
