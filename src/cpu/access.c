#include "cpu/access.h"

#include <stdlib.h>

#include "base/sizes.h"

/* How many of first, first + step and so on lie in [begin, end), which holds the first. */
static int64_t count_within(int64_t first, int64_t step, int64_t begin, int64_t end)
{
    if (step == 0)
        return INT64_MAX;
    return (step > 0 ? (end - 1 - first) / step : (first - begin) / -step) + 1;
}

static struct piece scaled(struct piece piece, const struct link *link)
{
    int64_t raw = piece.first * link->scale + link->offset;
    int64_t step = piece.step * link->scale;
    int64_t unit = (int64_t)1 << link->shift;
    piece.first = raw >> link->shift;
    piece.step = step >> link->shift;
    if (step & (unit - 1)) {
        piece.step = 0;
        piece.count = smaller(piece.count, count_within(raw & (unit - 1), step, 0, unit));
    }
    return piece;
}

/* For a piece that starts beyond an edge which repeats: it lasts until it comes inside. */
static struct piece clamped(struct piece piece, const struct link *link)
{
    bool below = piece.first < 0;
    if (below && piece.step > 0)
        piece.count = smaller(piece.count, divide_up(-piece.first, piece.step));
    if (!below && piece.step < 0)
        piece.count = smaller(piece.count, (piece.first - link->length) / -piece.step + 1);
    piece.first = below ? 0 : link->length - 1;
    piece.step = 0;
    piece.unused |= link->border == BORDER_UNUSED;
    return piece;
}

static struct piece bordered(struct piece piece, const struct link *link)
{
    if (link->border == BORDER_NONE)
        return piece;
    if (piece.first < 0 || piece.first >= link->length) {
        if (link->border == BORDER_REPLICATE || link->border == BORDER_UNUSED)
            return clamped(piece, link);
        int64_t next = piece.first + (piece.step < 0 ? -1 : 1);
        piece.first = border_index(piece.first, link->length, link->border);
        int64_t direction = border_index(next, link->length, link->border) - piece.first;
        if (llabs(direction) != 1 && piece.step != 0)
            piece.count = 1;
        piece.step = direction < 0 ? -llabs(piece.step) : llabs(piece.step);
    }
    piece.count = smaller(piece.count, count_within(piece.first, piece.step, 0, link->length));
    return piece;
}

struct piece chain_piece(const struct chain *chain, int64_t at, int64_t limit)
{
    struct piece piece = {at, 1, limit, false};
    for (int i = 0; i < chain->count; i++) {
        piece = bordered(scaled(piece, &chain->links[i]), &chain->links[i]);
        if (piece.count == 1)
            piece.step = 0;
    }
    return piece;
}

bool access_is_packed(const struct access *access, int rank)
{
    return access->field_count == 1 && access->run.shift == 0 &&
           access->terms[rank - 1].stride == scalar_size(access->fields[0].type);
}

bool access_is_transposed(const struct access *access, int rank)
{
    const struct term *y = &access->terms[rank - 2], *x = y + 1;
    return access->buffer >= 0 && !access->is_store && !access->item.mixed && y->chain.count == 0 &&
           x->chain.count == 0 && y->stride != 0 && llabs(y->stride) < CACHE_LINE &&
           llabs(x->stride) >= CACHE_LINE && !access->dense;
}

char *access_whole_blocks(const struct worker *worker, const struct access *access,
                          const struct strip *strip)
{
    if (strip->rows > 1 || strip->count % BLOCK != 0 || strip->x < access->run.begin)
        return nullptr;
    struct row row = access_row(worker, access, strip->y);
    if (row.unused || strip->x + strip->count > row.run_end)
        return nullptr;
    return row.start + (strip->x + access->run.offset) * x_term(worker, access)->stride +
           access->fields[0].offset;
}

void access_expect(struct worker *worker, const struct access *access, const struct strip *strip)
{
    int64_t y = strip->y + worker->next_y, x = larger(strip->x + worker->next_x, access->run.begin);
    if (y < strip->layer->y.begin || y >= strip->layer->y.end ||
        worker->expected_count == MOST_EXPECTED)
        return;
    struct row row = access_row(worker, access, y);
    int64_t stride = x_term(worker, access)->stride;
    int64_t count = smaller(strip->width, row.run_end - x) >> access->run.shift;
    if (count <= 0)
        return;
    const char *first = row.start + ((x + access->run.offset) >> access->run.shift) * stride;
    first += stride < 0 ? (count - 1) * stride : 0;
    worker->expected[worker->expected_count++] =
        (struct expected){first, first + count * llabs(stride)};
}
