/* Joins the loads of neighbouring pixels of a row into one access: see `step` in struct access.
 * While a stage is drafted, a cluster's chain is one link whose offset is that of its column 0. */
#include <string.h>

#include "base/sizes.h"
#include "plan/draft.h"

enum { LONGEST_STEP = 8, MOST_COLUMNS = 12 };

static struct link *only_link(struct access *access, int32_t x_axis)
{
    return &access->terms[x_axis].chain.links[0];
}

bool access_make_cluster(const struct draft *draft, struct access *access,
                         const struct chain *chain, int64_t stride)
{
    struct link link = chain->count ? chain->links[0] : (struct link){.scale = 1};
    const struct link *crop = &chain->links[1];
    bool is_cropped = chain->count == 2 && link_is_affine(crop) && crop->scale == 1;
    if ((chain->count > 1 && !is_cropped) || link.shift != 0 || stride <= 0 ||
        stride != access->pixel_size || link.scale < (draft->has_blocks ? 1 : 2) ||
        link.scale > LONGEST_STEP || link.scale * stride > LARGEST_DENSE_PIXEL)
        return false;
    access->offset += is_cropped ? crop->offset * stride : 0;
    access->step = (int32_t)link.scale;
    access->columns = 1;
    link.scale = 1;
    access->terms[draft->domain.rank - 1] = (struct term){stride, {1, {link}}};
    return true;
}

/* Whether the cluster has no border, and would be the same under that one. */
static bool lies_inside(const struct access *cluster, const struct link *own,
                        const struct link *bordered, int64_t width)
{
    return own->border == BORDER_NONE && own->offset >= 0 &&
           (width - 1) * cluster->step + own->offset + cluster->columns <= bordered->length;
}

bool cluster_takes(const struct domain *domain, struct access *cluster, struct access wanted,
                   struct field *field)
{
    int32_t x_axis = domain->rank - 1;
    struct link *own = only_link(cluster, x_axis), other = *only_link(&wanted, x_axis);
    if (!cluster->step || cluster->step != wanted.step || cluster->buffer != wanted.buffer ||
        cluster->pixel_size != wanted.pixel_size || cluster->field_count == MAX_FIELDS ||
        memcmp(cluster->terms, wanted.terms, (size_t)x_axis * sizeof *wanted.terms) != 0)
        return false;
    int64_t width = domain->sizes[x_axis];
    struct link joined = own->border == BORDER_NONE ? other : *own;
    if (own->border != other.border || own->length != other.length) {
        if (!lies_inside(cluster, own, &other, width) && !lies_inside(&wanted, &other, own, width))
            return false;
    }
    joined.offset = smaller(own->offset, other.offset);
    int64_t columns = larger(own->offset + cluster->columns, other.offset + 1) - joined.offset;
    if (cluster->offset != wanted.offset || columns > MOST_COLUMNS ||
        columns * cluster->pixel_size > LARGEST_DENSE_PIXEL)
        return false;
    for (int32_t i = 0; i < cluster->field_count; i++)
        cluster->fields[i].column += (int32_t)(own->offset - joined.offset);
    field->column = (int32_t)(other.offset - joined.offset);
    cluster->columns = (int32_t)columns;
    *own = joined;
    return true;
}

void draft_close_clusters(struct draft *draft)
{
    const struct layer *body = &draft->layers[BODY].layer;
    for (int32_t i = 0; i < body->access_count; i++) {
        struct access *access = &body->accesses[i];
        struct term *x = &access->terms[draft->domain.rank - 1];
        if (access->step && x->chain.links[0].border == BORDER_NONE) {
            access->offset += x->chain.links[0].offset * x->stride;
            x->chain = (struct chain){};
        }
        if (access->step == 1 && access->columns == 1)
            access->step = access->columns = 0;
    }
}
