/* Video formats. A result's samples are read back as an operand's are, and judged one by one. */
#include <string.h>

#include "reference/elements.h"
#include "support/require.h"

enum { Y, U, V, COMPONENTS };

/* A group's samples are in `group`; with none, the planes are separate. */
static const struct format {
    const char *name;
    int across, down; /* pixels to a chroma sample */
    const char *pair, *group;
    int bits;
    int elements;     /* of a group */
    weft_type stored; /* where the format fixes it */
} formats[] = {
    {"i420", 2, 2},
    {"yv12", 2, 2},
    {"i422", 2, 1},
    {"i411", 4, 1},
    {"i444", 1, 1},
    {"nv12", 2, 2, "uv"},
    {"nv21", 2, 2, "vu"},
    {"nv16", 2, 1, "uv"},
    {"nv11", 4, 1, "uv"},
    {"p010", 2, 2, "uv", .bits = 10, .stored = WEFT_U16},
    {"p016", 2, 2, "uv", .bits = 16, .stored = WEFT_U16},
    {"p210", 2, 1, "uv", .bits = 10, .stored = WEFT_U16},
    {"yuyv", 2, 1, .group = "yuyv", .elements = 4},
    {"yvyu", 2, 1, .group = "yvyu", .elements = 4},
    {"uyvy", 2, 1, .group = "uyvy", .elements = 4},
    {"uyvp", 2, 1, .group = "uyvy", 10, 5, WEFT_U8},
    {"v210", 2, 1, .group = "uyvyuyvyuyvy", 10, 4, WEFT_U32},
    {"y410", 1, 1, .group = "uyv", 10, 1, WEFT_U32},
    {"yuv24", 1, 1, .group = "yuv", .elements = 3},
    {nullptr},
};

static const char letters[] = "yuv";

static const struct format *format_named(const char *name)
{
    const struct format *format = formats;
    while (format->name && strcmp(format->name, name) != 0)
        format++;
    if (!format->name)
        give_up("the reference lacks the format %s", name);
    return format;
}

/* The view with its channels last, also if it has none. */
static weft_view by_channel(const weft_view *view)
{
    int channels = axis_of(view, 'C');
    if (channels < 0)
        return with_axis(view, view->rank, 1, 'C');
    int order[WEFT_MAX_RANK];
    for (int axis = 0; axis < view->rank; axis++)
        order[axis] = axis == view->rank - 1 ? channels : axis + (axis >= channels);
    return permuted(view, order);
}

static real channel_at(const weft_view *view, struct point point, int64_t channel)
{
    point.at[view->rank - 1] = channel;
    return number_at(view, &point, 0);
}

/* How many of the group's samples before `end` have that letter. */
static int letters_before(const char *group, size_t end, char letter)
{
    int count = 0;
    for (size_t i = 0; i < end && group[i]; i++)
        count += group[i] == letter;
    return count;
}

static int letters_in(const char *group, char letter)
{
    int count = letters_before(group, SIZE_MAX, letter);
    if (count == 0)
        give_up("the group %s lacks %c", group, letter);
    return count;
}

/* The sample in that place of the group at the point. */
static real group_sample(const weft_view *array, const struct format *format, struct point point,
                         int place)
{
    if (!format->bits)
        return channel_at(array, point, place);
    if (format->stored == WEFT_U32)
        return (uint32_t)channel_at(array, point, place / 3) >> 10 * (place % 3) & 1023;
    uint64_t all = 0;
    for (int i = 0; i < 5; i++)
        all = all << 8 | (uint64_t)channel_at(array, point, i);
    return all >> 10 * (3 - place) & 1023;
}

struct depth {
    weft_type type;
    real top;  /* the largest sample */
    real step; /* of the standards' 8-bit levels */
};

static struct depth depth_of(const struct format *format, weft_type type)
{
    if (format && format->bits)
        return (struct depth){WEFT_U16, (1 << format->bits) - 1, 1 << (format->bits - 8)};
    return is_float(type) ? (struct depth){type, 1, 1 / 255.0L}
                          : (struct depth){type, highest(type), (highest(type) + 1) / 256};
}

/* A frame, or with no format an image, whose components are red, green and blue. */
struct source {
    const struct call *call;
    const struct format *format;
    weft_view arrays[COMPONENTS]; /* by channel */
    weft_view luma;               /* its layout */
    struct depth depth;
    int x, y; /* axes */
};

static struct source source_of(const struct call *call, const struct format *format)
{
    struct source source = {call, format, {by_channel(&call->operands[0].view)}};
    source.luma = without_axis(source.arrays, source.arrays->rank - 1);
    source.depth = depth_of(format, source.luma.type);
    source.x = axis_of(&source.luma, 'W');
    source.y = axis_of(&source.luma, 'H');
    if (format && !format->group) {
        source.arrays[U] = by_channel(&option(call, format->pair ? "uv" : "u")->view);
        source.arrays[V] = by_channel(&option(call, format->pair ? "uv" : "v")->view);
    } else if (format && source.arrays->shape[source.luma.rank] == format->elements) {
        source.luma.shape[source.x] *= letters_in(format->group, 'y');
    }
    if (is_given(option(call, "width")))
        source.luma.shape[source.x] = (int64_t)number_in(option(call, "width"), 0);
    return source;
}

static real sample_at(const struct source *source, int component, struct point point)
{
    const struct format *format = source->format;
    const weft_view *array = source->arrays;
    if (!format)
        return channel_at(array, point,
                          option_is(source->call, "order", "bgr") ? 2 - component : component);
    if (!format->group) {
        real stored =
            channel_at(&array[component], point,
                       component && format->pair && format->pair[1] == letters[component]);
        return format->bits == 10 ? floorl(stored / 64) : stored;
    }
    int period = letters_in(format->group, letters[component]);
    int64_t column = point.at[source->x];
    int place = 0;
    while (letters_before(format->group, place + 1, letters[component]) <= column % period)
        place++;
    point.at[source->x] = column / period;
    if (array->shape[array->rank - 1] == format->elements)
        return group_sample(array, format, point, place);
    point.at[source->x] = column / period * 2 + place / 2;
    return channel_at(array, point, place % 2);
}

/* Pixels to a sample along one axis, before and after. */
struct change {
    int from, to;
    bool centered, nearest;
};

/* The share of source sample `i` in result `j`. Positions are in pixels. */
static real share(struct change change, int64_t i, int64_t j)
{
    if (change.nearest || change.from == change.to)
        return i == j * change.to / change.from;
    real distance = fabsl((i + change.centered * 0.5L) * change.from -
                          (j + change.centered * 0.5L) * change.to);
    if (change.from > change.to)
        return fmaxl(0, 1 - distance / change.from);
    real overlap = (change.from + change.to) / 2.0L - distance;
    return fminl(fmaxl(overlap, 0), change.from) / change.to;
}

static struct change change_of(const struct call *call, int from, int to, bool centered)
{
    bool nearest =
        option_is(call, "chroma", "nearest") || (from > to && !option_is(call, "chroma", "linear"));
    return (struct change){from, to, centered, nearest};
}

static int64_t blocks_in(int64_t pixels, int block)
{
    return (pixels + block - 1) / block;
}

static int64_t clamped(int64_t at, int64_t length)
{
    return at < 0 ? 0 : at < length ? at : length - 1;
}

/* `size` is the sum of the magnitudes that a value was made from. */
struct amount {
    real value, size;
};

/* A component, with a sample for each `across` by `down` pixels. */
static struct amount resampled_at(const struct source *source, int component, int across, int down,
                                  const struct point *point)
{
    const struct call *call = source->call;
    bool is_chroma = source->format && component != Y;
    bool top = option_is(call, "siting", "top_left");
    struct change x = change_of(call, is_chroma ? source->format->across : 1, across,
                                !top && !option_is(call, "siting", "left"));
    struct change y = change_of(call, is_chroma ? source->format->down : 1, down, !top);
    int64_t column = point->at[source->x], row = point->at[source->y];
    int64_t left = column * x.to / x.from, upper = row * y.to / y.from;
    struct amount sum = {};
    struct point from = *point;
    for (int64_t i = upper - 1; i <= upper + 1; i++) {
        for (int64_t j = left - 2; j <= left + 3; j++) {
            from.at[source->y] = clamped(i, blocks_in(source->luma.shape[source->y], y.from));
            from.at[source->x] = clamped(j, blocks_in(source->luma.shape[source->x], x.from));
            real weight = share(y, i, row) * share(x, j, column);
            real sample = sample_at(source, component, from);
            sum.value += weight ? weight * sample : 0;
            sum.size += weight ? weight * fabsl(sample) : 0;
        }
    }
    return sum;
}

/* Luma from 0 to 1 and chroma from -1/2 to 1/2 become origin + reach * that. */
struct coding {
    real kr, kb;
    real origins[COMPONENTS], reaches[COMPONENTS];
};

static struct coding coding_of(const struct call *call, struct depth depth)
{
    static const real red_and_blue[][2] = {
        {0.299L, 0.114L}, {0.2126L, 0.0722L}, {0.2627L, 0.0593L}};
    const real *k =
        red_and_blue[option_is(call, "matrix", "bt709") + 2 * option_is(call, "matrix", "bt2020")];
    real neutral = 128 * depth.step, chroma = 224 * depth.step;
    if (option_is(call, "range", "full"))
        return (struct coding){
            k[0], k[1], {0, neutral, neutral}, {depth.top, depth.top, depth.top}};
    return (struct coding){
        k[0], k[1], {16 * depth.step, neutral, neutral}, {219 * depth.step, chroma, chroma}};
}

/* A value and how far from it a result may be before it is rounded. */
struct estimate {
    real value, tolerance;
};

/* From 8 bits to 8, weights have 16 bits after the point: a row's three products and its offset
 * each err by half a unit of the weight. In floats, a mean has up to 8 roundings and a row 6. */
static real row_tolerance(struct depth from, struct depth to, real size)
{
    if (from.type == WEFT_U8 && to.type == WEFT_U8)
        return (3 * 255 + 1) * 0x1p-17L;
    bool doubles = from.type == WEFT_F64 && to.type == WEFT_F64;
    return rounding_tolerance(doubles ? WEFT_F64 : WEFT_F32, 14, size);
}

static void decode(const struct call *call, struct verdict *verdict)
{
    const struct format *format =
        format_named(is_operation(call, "from_nv12") ? "nv12" : option(call, "format")->word);
    struct source source = source_of(call, format);
    struct depth depth = depth_of(nullptr, type_option(call, source.depth.type));
    struct coding k = coding_of(call, source.depth);
    weft_view layout = with_axis(&source.luma, source.luma.rank, 3, 'C');
    layout = with_type(&layout, depth.type);
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        real c[COMPONENTS], size = 0;
        for (int i = 0; i < COMPONENTS; i++) {
            struct amount sample = resampled_at(&source, i, 1, 1, &w.point);
            c[i] = (sample.value - k.origins[i]) / k.reaches[i];
            size += 2 * (sample.size + k.origins[i]) / k.reaches[i];
        }
        real red = c[Y] + 2 * (1 - k.kr) * c[V];
        real blue = c[Y] + 2 * (1 - k.kb) * c[U];
        real rgb[] = {red, (c[Y] - k.kr * red - k.kb * blue) / (1 - k.kr - k.kb), blue};
        int64_t channel = w.point.at[source.luma.rank];
        real color = rgb[option_is(call, "order", "bgr") ? 2 - channel : channel];
        expect_near(verdict, &w.point, 0, color * depth.top,
                    row_tolerance(source.depth, depth, size * depth.top));
    }
}

struct target {
    const struct format *format;
    struct depth depth;
};

static struct estimate encoded_at(const struct source *image, struct target target, int component,
                                  int across, int down, const struct point *point)
{
    real rgb[COMPONENTS], size = 1;
    for (int i = 0; i < COMPONENTS; i++) {
        struct amount color = resampled_at(image, i, across, down, point);
        rgb[i] = color.value / image->depth.top;
        size += color.size / image->depth.top;
    }
    struct coding k = coding_of(image->call, target.depth);
    real luma = k.kr * rgb[0] + (1 - k.kr - k.kb) * rgb[1] + k.kb * rgb[2];
    real c[] = {luma, (rgb[2] - luma) / (2 * (1 - k.kb)), (rgb[0] - luma) / (2 * (1 - k.kr))};
    return (struct estimate){k.origins[component] + k.reaches[component] * c[component],
                             row_tolerance(image->depth, target.depth, size * target.depth.top)};
}

/* Exact from integers to integers. */
static struct estimate converted_at(const struct source *frame, struct target target, int component,
                                    int across, int down, const struct point *point)
{
    struct amount sample = resampled_at(frame, component, across, down, point);
    real factor = target.depth.step / frame->depth.step;
    bool exact = !is_float(frame->depth.type) && !is_float(target.depth.type);
    weft_type work = frame->depth.type == WEFT_F64 ? WEFT_F64 : WEFT_F32;
    return (struct estimate){sample.value * factor,
                             exact ? 0
                                   : rounding_tolerance(work, 10, sample.size * fmaxl(factor, 1))};
}

static real as_sample(const struct call *call, struct depth depth, real value)
{
    if (is_float(depth.type))
        return value;
    return fminl(fmaxl(whole(value, rounding_option(call)), 0), depth.top);
}

/* The least and the greatest right sample; one of them is NaN where any will do. */
struct bounds {
    real low, high;
};

/* Beyond the last column, the last sample repeats. */
static struct bounds bounds_at(const struct source *source, struct target target, int component,
                               struct point point)
{
    int across = component == Y ? 1 : target.format->across;
    int down = component == Y ? 1 : target.format->down;
    point.at[source->x] =
        clamped(point.at[source->x], blocks_in(source->luma.shape[source->x], across));
    struct estimate sample = (source->format ? converted_at : encoded_at)(source, target, component,
                                                                          across, down, &point);
    if (!isfinite(sample.tolerance))
        return (struct bounds){NAN, 0};
    return (struct bounds){as_sample(source->call, target.depth, sample.value - sample.tolerance),
                           as_sample(source->call, target.depth, sample.value + sample.tolerance)};
}

static void expect_plane(struct verdict *verdict, const struct source *source, struct target target)
{
    const struct format *format = target.format;
    const char *part = source->call->part;
    weft_view layout = with_type(&source->luma, target.depth.type);
    if (part[0] != 'y') {
        layout.shape[source->x] = blocks_in(layout.shape[source->x], format->across);
        layout.shape[source->y] = blocks_in(layout.shape[source->y], format->down);
    }
    if (part[1])
        layout = with_axis(&layout, layout.rank, 2, 'C');
    real unit = format->bits == 10 ? 64 : 1;
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        const char *letter = part[1] ? &format->pair[w.point.at[source->luma.rank]] : part;
        struct bounds right =
            bounds_at(source, target, (int)(strchr(letters, *letter) - letters), w.point);
        expect_between(verdict, &w.point, 0, right.low * unit, right.high * unit);
    }
}

/* Judges one of the samples of 10 bits that share a group's elements, as an array of its own. */
static void expect_field(struct verdict *verdict, const struct point *point, uint16_t found,
                         struct bounds right)
{
    const weft_view *result = verdict->result;
    weft_view field = *result;
    field.type = WEFT_U16;
    field.data = &found;
    memset(field.strides, 0, sizeof field.strides);
    verdict->result = &field;
    expect_between(verdict, point, 0, right.low, right.high);
    verdict->result = result;
}

static void expect_groups(struct verdict *verdict, const struct source *source,
                          struct target target)
{
    const struct format *format = target.format;
    weft_view layout = with_type(&source->luma, format->bits ? format->stored : target.depth.type);
    layout.shape[source->x] = blocks_in(layout.shape[source->x], letters_in(format->group, 'y'));
    if (format->elements > 1)
        layout = with_axis(&layout, layout.rank, format->elements, 'C');
    weft_view result = by_channel(verdict->result);
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        for (int place = 0; format->group[place]; place++) {
            if (!format->bits && place != w.point.at[source->luma.rank])
                continue;
            char letter = format->group[place];
            struct point at = w.point;
            at.at[source->x] *= letters_in(format->group, letter);
            at.at[source->x] += letters_before(format->group, place, letter);
            struct bounds right =
                bounds_at(source, target, (int)(strchr(letters, letter) - letters), at);
            if (format->bits)
                expect_field(verdict, &w.point,
                             (uint16_t)group_sample(&result, format, w.point, place), right);
            else
                expect_between(verdict, &w.point, 0, right.low, right.high);
        }
    }
}

static void make_frame(const struct call *call, struct verdict *verdict)
{
    bool converts = is_operation(call, "convert_yuv");
    const char *named = is_operation(call, "to_yuv420") ? "i420" : option(call, "format")->word;
    struct source source = source_of(call, converts ? format_named(named) : nullptr);
    struct target target = {format_named(converts ? option(call, "to")->word : named)};
    weft_type fallback = converts && source.format->bits ? WEFT_U8 : source.depth.type;
    target.depth = depth_of(target.format, type_option(call, fallback));
    (target.format->group ? expect_groups : expect_plane)(verdict, &source, target);
}

const struct rule video_rules[] = {{"from_yuv", decode},        {"from_nv12", decode},
                                   {"to_yuv", make_frame},      {"to_yuv420", make_frame},
                                   {"convert_yuv", make_frame}, {nullptr, nullptr}};
