/* Turns an array's place in memory, seen through a mapping, into an access and a field. */
#include <stdlib.h>
#include <string.h>

#include "base/sizes.h"
#include "plan/draft.h"

enum { LARGEST_PIXEL = 1 << 20 };

bool coordinate_follow(struct coordinate *coordinate, struct link link)
{
    struct chain *chain = &coordinate->chain;
    if (coordinate->axis == NO_AXIS || link.scale == 0) {
        bool unused = false;
        int64_t fixed = chain_follow(&(struct chain){1, {link}}, coordinate->fixed, &unused);
        *coordinate = (struct coordinate){.axis = NO_AXIS, .fixed = fixed};
        return true;
    }
    if (chain->count > 0 && link_is_affine(&chain->links[chain->count - 1])) {
        struct link *before = &chain->links[--chain->count];
        link.offset += before->offset * link.scale;
        link.scale *= before->scale;
        *before = (struct link){};
    }
    if (link.scale % (INT64_C(1) << link.shift) == 0) {
        link.scale >>= link.shift;
        link.offset >>= link.shift;
        link.shift = 0;
    }
    if (link.border == BORDER_NONE)
        link.length = 0;
    if (link_is_affine(&link) && link.scale == 1 && link.offset == 0)
        return true;
    if (chain->count == MAX_CHAIN)
        return false;
    chain->links[chain->count++] = link;
    return true;
}

struct item_choice item_choice_of(const struct coordinate *coordinate)
{
    struct item_choice item = {
        .mixed = 1, .axis = (int32_t)coordinate->axis, .chain = coordinate->chain};
    if (coordinate->axis == NO_AXIS)
        item.chain = (struct chain){1, {{.scale = 1, .offset = coordinate->fixed}}};
    return item;
}

/* An affine last link costs nothing once it is part of the stride and the offset. */
static void add_term(struct access *access, const struct coordinate *coordinate, int64_t stride)
{
    struct term term = {.stride = stride, .chain = coordinate->chain};
    if (term.chain.count > 0 && link_is_affine(&term.chain.links[term.chain.count - 1])) {
        struct link *last = &term.chain.links[--term.chain.count];
        access->offset += last->offset * stride;
        term.stride *= last->scale;
        *last = (struct link){};
    }
    if (stride != 0)
        access->terms[coordinate->axis] = term;
}

struct pixel {
    int channel_axis; /* a fixed axis whose elements lie within x's stride, or NO_AXIS */
    int64_t size;     /* of those elements, or of one */
};

static struct pixel find_pixel(const struct mapping *mapping, const struct placement *placement,
                               const struct shape *shape, int32_t x_axis)
{
    int64_t x_stride = 0;
    for (int axis = 0; axis < shape->rank; axis++)
        if (mapping->of[axis].axis == x_axis)
            x_stride = placement->strides[axis];
    struct pixel pixel = {.channel_axis = NO_AXIS};
    int64_t filled = placement->element_size;
    for (int axis = 0; axis < shape->rank; axis++) {
        int64_t extent = placement->element_size * shape->sizes[axis];
        if (mapping->of[axis].axis == NO_AXIS && shape->sizes[axis] > 1 &&
            placement->strides[axis] == placement->element_size &&
            extent <= smaller(llabs(x_stride), LARGEST_PIXEL)) {
            pixel.channel_axis = axis;
            filled = extent;
        }
    }
    pixel.size = filled <= LARGEST_DENSE_PIXEL ? filled : 0;
    return pixel;
}

static bool same_pixel(const struct access *a, const struct access *b)
{
    return a->buffer == b->buffer && a->offset == b->offset && a->is_store == b->is_store &&
           a->step == b->step && a->pixel_size == b->pixel_size &&
           a->table.length == b->table.length && memcmp(a->terms, b->terms, sizeof a->terms) == 0 &&
           memcmp(&a->item, &b->item, sizeof a->item) == 0;
}

static bool takes(const struct draft *draft, struct access *access, const struct access *wanted,
                  struct field *field)
{
    if (wanted->step)
        return cluster_takes(&draft->domain, access, *wanted, field);
    return same_pixel(access, wanted) && access->field_count < MAX_FIELDS;
}

static void add_field(struct draft *draft, struct layer *layer, const struct access *wanted,
                      struct field field, struct instruction *instruction)
{
    int32_t index = 0;
    while (index < layer->access_count && !takes(draft, &layer->accesses[index], wanted, &field))
        index++;
    if (!draft_has_room(draft, index, MAX_ACCESSES))
        return;
    if (index == layer->access_count)
        layer->accesses[layer->access_count++] = *wanted;
    struct access *access = &layer->accesses[index];
    int32_t part = 0;
    while (part < access->field_count && memcmp(&access->fields[part], &field, sizeof field) != 0)
        part++;
    if (part == access->field_count)
        access->fields[access->field_count++] = field;
    instruction->source = index;
    instruction->part = part;
}

/* The pixels that a block stores in a row are one wide pixel. */
static bool widen_store(struct access *access, const struct chain *chain, int64_t stride,
                        struct field *field)
{
    const struct link *link = &chain->links[0];
    if (chain->count == 0 || stride != access->pixel_size ||
        link->scale * stride > LARGEST_DENSE_PIXEL)
        return false;
    access->pixel_size *= (int32_t)link->scale;
    field->offset += (int32_t)(link->offset * stride);
    return true;
}

static void add_x_term(struct draft *draft, struct access *access,
                       const struct coordinate *coordinate, int64_t stride, struct field *field)
{
    const struct chain *chain = &coordinate->chain;
    if (chain->count > 0 && chain->links[0].shift == 2)
        draft_wish_for_block(draft, (int32_t)coordinate->axis, 4);
    if (access->is_store && widen_store(access, chain, stride, field))
        access->terms[coordinate->axis].stride = access->pixel_size;
    else if (access->is_store || !access_make_cluster(draft, access, chain, stride))
        add_term(access, coordinate, stride);
}

void draft_access(struct draft *draft, struct context context, const struct placement *placement,
                  const struct shape *shape, struct instruction *instruction)
{
    const struct mapping *mapping = &draft->mappings[context.mapping];
    int32_t x_axis = draft->domain.rank - 1;
    struct pixel pixel = {.channel_axis = NO_AXIS};
    if (placement->buffer != NO_BUFFER)
        pixel = find_pixel(mapping, placement, shape, x_axis);

    struct access access = {.buffer = placement->buffer,
                            .pixel_size = (int32_t)pixel.size,
                            .is_store = instruction->kind >= DO_STORE};
    bool sees_blocks = draft_sees_blocks(draft, context.layer) && !placement->mixed;
    struct field field = {instruction->type, (int32_t)placement->offset};
    for (int axis = 0; axis < shape->rank; axis++) {
        const struct coordinate *coordinate = &mapping->of[axis];
        int64_t stride = placement->strides[axis];
        if (placement->mixed && axis == 0)
            access.item = item_choice_of(coordinate);
        else if (axis == pixel.channel_axis)
            field.offset += (int32_t)(coordinate->fixed * stride);
        else if (coordinate->axis == NO_AXIS)
            access.offset += coordinate->fixed * stride;
        else if (coordinate->axis == x_axis && sees_blocks)
            add_x_term(draft, &access, coordinate, stride, &field);
        else
            add_term(&access, coordinate, stride);
    }

    struct draft_layer *layer = &draft->layers[context.layer];
    add_field(draft, &layer->layer, &access, field, instruction);
    if (pixel.size > 0)
        layer->fields_in_pixel[instruction->source] =
            (int32_t)(access.pixel_size / placement->element_size) * placement->leaf_count;
}

void access_find_run(struct access *access, int32_t x_axis, struct range bounds)
{
    const struct chain *chain = &access->terms[x_axis].chain;
    int64_t offset = 0;
    int64_t shift = 0;
    if (access->step)
        bounds = (struct range){bounds.begin * access->step,
                                (bounds.end - 1) * access->step + access->columns};
    for (int i = 0; i < chain->count; i++) {
        const struct link *link = &chain->links[i];
        if (link->scale != 1) {
            bounds.end = bounds.begin;
            break;
        }
        offset += link->offset * (INT64_C(1) << shift);
        shift += link->shift;
        if (link->border != BORDER_NONE) {
            bounds.begin = larger(bounds.begin, -offset);
            bounds.end = smaller(bounds.end, (link->length << shift) - offset);
        }
    }
    access->dense = access->pixel_size > 0 && access->terms[x_axis].stride == access->pixel_size;
    access->run.begin = bounds.begin;
    access->run.end = larger(bounds.begin, bounds.end);
    access->run.offset = offset;
    access->run.shift = shift;
}
