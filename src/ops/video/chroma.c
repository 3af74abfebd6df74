#include "ops/video/chroma.h"

#include "ops/reindex.h"

struct shape subsampled_shape(const struct shape *luma, struct subsampling subsampling)
{
    struct shape shape = *luma;
    int x = shape_axis(luma, 'W');
    int y = shape_axis(luma, 'H');
    shape.sizes[x] = divide_up(shape.sizes[x], 1 << subsampling.x);
    shape.sizes[y] = divide_up(shape.sizes[y], 1 << subsampling.y);
    return shape;
}

node_id node_strided(weft_pipeline *pipeline, node_id x, int axis, int64_t length,
                     struct axis_index index)
{
    struct shape shape = node_shape(pipeline, x);
    if (index.scale == 1 && index.offset == 0 && index.shift == 0 && length == shape.sizes[axis])
        return x;
    int64_t last = ((length - 1) * index.scale + index.offset) >> index.shift;
    index.from = axis;
    index.border = index.offset < 0 || last >= shape.sizes[axis] ? BORDER_REPLICATE : BORDER_NONE;
    struct reindex reindex = reindex_identity(&shape);
    reindex.shape.sizes[axis] = length;
    reindex.indices[axis] = index;
    return node_reindexed(pipeline, x, reindex);
}

/* A change of length by a factor of 2^shift along one axis. */
struct change {
    int axis;
    int64_t length;
    int shift;
    bool centered; /* else the coarser samples lie on the first of their finer ones */
};

static node_id tap(weft_pipeline *pipeline, node_id x, struct change change,
                   struct axis_index index)
{
    x = node_computable(pipeline, node_strided(pipeline, x, change.axis, change.length, index));
    return scalar_is_float(node_type(pipeline, x)) ? x : node_convert(pipeline, x, SCALAR_i32);
}

/* The mean over one block's length around the site. If that lies on a sample, the samples at both
 * ends are only half inside. */
static struct weighted averaged(weft_pipeline *pipeline, struct weighted x, struct change change)
{
    int block = 1 << change.shift;
    int first = change.centered ? 0 : -block / 2;
    int last = first + block - change.centered;
    node_id sum = tap(pipeline, x.sum, change, (struct axis_index){block, first});
    for (int at = first + 1; at <= last; at++) {
        node_id next = tap(pipeline, x.sum, change, (struct axis_index){block, at});
        sum = change.centered || at == last ? node_binary(pipeline, PRIMITIVE_add, sum, next)
                                            : node_map(pipeline, PRIMITIVE_multiply_add, next,
                                                       literal_like(pipeline, next, 2), sum);
    }
    return (struct weighted){sum, x.scale + change.shift + !change.centered};
}

/* A centred site lies between two samples, so its weights count in half samples. */
static struct weighted interpolated(weft_pipeline *pipeline, struct weighted x,
                                    struct change change)
{
    int block = 1 << change.shift;
    int lead = change.centered ? block / 2 : 0;
    int scale = change.shift + change.centered;
    struct axis_index index = {.scale = 1, .offset = -lead, .shift = change.shift};
    node_id before = tap(pipeline, x.sum, change, index);
    index.offset += block;
    node_id after = tap(pipeline, x.sum, change, index);

    struct shape shape = node_shape(pipeline, before);
    node_id past = node_with_literal(pipeline, PRIMITIVE_bit_and,
                                     node_coordinate(pipeline, &shape, change.axis), block - 1);
    if (change.centered) {
        past = node_map(pipeline, PRIMITIVE_multiply_add, past, literal_like(pipeline, past, 2),
                        literal_like(pipeline, past, block + 1));
        past = node_with_literal(pipeline, PRIMITIVE_bit_and, past, 2 * block - 1);
    } else if (scalar_is_float(node_type(pipeline, after))) {
        /* On a site, the next sample must not count even if it is infinite. */
        after = node_select(pipeline, node_nonzero(pipeline, past), after,
                            literal_like(pipeline, after, 0));
    }
    past = node_convert(pipeline, past, node_type(pipeline, before));
    node_id rest =
        node_binary(pipeline, PRIMITIVE_subtract, literal_like(pipeline, past, 1 << scale), past);
    node_id sum = node_map(pipeline, PRIMITIVE_multiply_add, after, past,
                           node_binary(pipeline, PRIMITIVE_multiply, before, rest));
    return (struct weighted){sum, x.scale + scale};
}

static struct weighted resampled_along(weft_pipeline *pipeline, struct weighted x, char role,
                                       const struct resampling *how)
{
    int growth = role == 'W' ? how->from.x - how->to.x : how->from.y - how->to.y;
    int axis = shape_axis(&how->luma, role);
    struct change change = {
        .axis = axis,
        .length = subsampled_shape(&how->luma, how->to).sizes[axis],
        .shift = growth < 0 ? -growth : growth,
        .centered =
            role == 'W' ? how->siting == WEFT_SITE_CENTER : how->siting != WEFT_SITE_TOP_LEFT,
    };
    if (growth > 0 && how->filter == WEFT_CHROMA_LINEAR)
        return interpolated(pipeline, x, change);
    if (growth < 0 && how->filter != WEFT_CHROMA_NEAREST)
        return averaged(pipeline, x, change);
    struct axis_index nearest = {.scale = growth < 0 ? 1 << change.shift : 1,
                                 .shift = growth > 0 ? growth : 0};
    return (struct weighted){node_strided(pipeline, x.sum, axis, change.length, nearest), x.scale};
}

struct weighted resampled(weft_pipeline *pipeline, node_id plane, const struct resampling *how)
{
    struct weighted rows = resampled_along(pipeline, (struct weighted){plane}, 'H', how);
    return resampled_along(pipeline, rows, 'W', how);
}
