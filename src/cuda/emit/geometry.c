#include "cuda/emit/geometry.h"

#include "base/sizes.h"
#include "cuda/emit/emitter.h"
#include "plan/across.h"

enum {
    /* Beyond these, a kernel needs all the registers that it can get. */
    LIGHT_WORK = 160,
    LIGHT_TOTALS_BYTES = 64,
    MANY_WARPS = 2048,      /* enough to keep the device's memory busy */
    LONGEST_LONE_WALK = 64, /* rows that a warp may go down alone, however few warps there are */
    MOST_TURNED_BYTES = 24,
    SHARED_BYTES = 44 << 10,
    ROOMY_BYTES = 32 << 10, /* six blocks of this fit on a multiprocessor */
    MOST_TILE_ROWS = 64,
    MOST_SWEPT_ROWS = 32 /* these can differ much in cost */
};

/* Of one point. */
static int turned_bytes(const struct stage *stage)
{
    const struct layer *body = &stage->layers[stage->body];
    int bytes = 0;
    for (int32_t i = 0; i < body->access_count; i++)
        if (is_turned(stage, &body->accesses[i]))
            bytes += body->accesses[i].pixel_size;
    return bytes;
}

static bool should_turn(const struct stage *stage)
{
    return stage->kind == STAGE_MAP && stage->layer_count == 1 &&
           stage->sizes[stage->rank - 2] >= TURNED_ROWS / 2 && turned_bytes(stage) > 0 &&
           turned_bytes(stage) <= MOST_TURNED_BYTES;
}

static int shared_bytes(const struct geometry *geometry, const struct stage *stage)
{
    int bytes = geometry->warps * geometry->warp_bytes;
    if (geometry->turns)
        bytes += (turned_bytes(stage) * TURNED_ROWS + MOST_TURNED_BYTES * 4) * LANES *
                 geometry->layers[stage->body].points;
    for (int32_t i = 0; i < stage->layer_count; i++) {
        const struct layer *layer = &stage->layers[i];
        if (layer->kind == LAYER_WINDOWED)
            bytes += layer->result_count *
                     (64 + scalar_size(result_type(layer)) * geometry->layers[i].points * LANES *
                               (geometry->tallest_tile + 2 * layer->halo_y));
    }
    return bytes;
}

struct halo {
    int x, y;
};

static struct halo halo_of(const struct stage *stage)
{
    struct halo halo = {};
    for (int32_t i = 0; i < stage->layer_count; i++) {
        halo.x = (int)larger(halo.x, stage->layers[i].halo_x);
        halo.y = (int)larger(halo.y, stage->layers[i].halo_y);
    }
    return halo;
}

static void fit_tile(struct geometry *geometry, const struct stage *stage, int points)
{
    struct halo halo = halo_of(stage);
    int rows = geometry->turns ? TURNED_ROWS : (geometry->swept ? 16 : 32) + halo.y / 2 * 8;
    geometry->warps = 4;
    geometry->tallest_tile = rows - 2 * halo.y;
    for (;;) {
        set_layers(geometry, stage, points);
        if (shared_bytes(geometry, stage) <= (points > 2 ? SHARED_BYTES * 3 / 4 : SHARED_BYTES))
            break;
        if (points > 1)
            points /= 2;
        else if (geometry->tallest_tile > 1)
            geometry->tallest_tile--;
        else
            break;
    }
    int most_rows = geometry->swept ? MOST_SWEPT_ROWS : MOST_TILE_ROWS;
    for (; !geometry->turns && rows < most_rows; rows += geometry->warps) {
        struct geometry taller = *geometry;
        taller.tallest_tile += geometry->warps;
        if (shared_bytes(&taller, stage) <= ROOMY_BYTES)
            geometry->tallest_tile = taller.tallest_tile;
    }
    geometry->tile_height = geometry->tallest_tile;
    geometry->halo_lanes = (int)divide_up(halo.x, points);
}

/* Tiles run in waves of `resident`, and a last wave that is nearly empty takes most of the time of
 * a full one. So they are made just tall enough to need no more waves than the tallest do. */
static int64_t choose_tile_height(const struct geometry *geometry, const struct stage *stage,
                                  int resident)
{
    int64_t tiles = geometry->groups * geometry->pieces_in_group;
    int64_t bands = round_up(tiles, resident) / (tiles / geometry->pieces_down);
    int64_t halo = 2 * (int64_t)halo_of(stage).y;
    int64_t rows = divide_up(stage->sizes[stage->rank - 2], bands) + halo;
    return smaller(round_up(rows, geometry->warps) - halo, geometry->tallest_tile);
}

/* Narrows a row until the spans of its points fit in one piece of their source, if few lanes idle.
 */
static int64_t choose_width(const struct geometry *geometry, const struct stage *stage)
{
    int points = geometry->layers[stage->body].points;
    int64_t lanes = LANES - 2 * geometry->halo_lanes;
    for (int32_t i = 0; i < stage->layer_count; i++) {
        for (int32_t k = 0; k < stage->layers[i].sweep_count; k++) {
            const struct sweep *sweep = &stage->layers[i].sweeps[k];
            int64_t room =
                (int64_t)(LANES - 1) * geometry->layers[sweep->layer].points - sweep->longest;
            double fitting = (double)room * (double)sweep->length / (double)sweep->source_length;
            fitting = (fitting - 2 * stage->layers[i].halo_x) / points;
            if (sweep->along_x && !is_scattered(sweep) && fitting >= 16 && fitting < (double)lanes)
                lanes = (int64_t)fitting;
        }
    }
    return lanes * points;
}

static void count_pieces(struct geometry *geometry, const struct stage *stage)
{
    int64_t batch = geometry->layers[stage->body].batch;
    int64_t across = geometry->width = choose_width(geometry, stage);
    int64_t down = 1;
    if (geometry->tiled)
        down = geometry->tile_height;
    else if (stage->kind == STAGE_SCAN && !geometry->across)
        across *= batch * geometry->warps;
    else if (geometry->one_row)
        across *= batch;
    else
        down = batch;
    geometry->pieces_across = divide_up(stage->sizes[stage->rank - 1], across);
    geometry->pieces_down = divide_up(stage->sizes[stage->rank - 2], down);
    geometry->groups = points_in(stage, 0, stage->group_rank);
    geometry->pieces_in_group =
        points_in(stage, stage->group_rank, stage->rank - 2) * geometry->pieces_down;
    *(geometry->across ? &geometry->groups : &geometry->pieces_in_group) *= geometry->pieces_across;
}

/* A scan across has only a lane for each group. */
bool goes_across(const struct stage *stage)
{
    return is_faster_across(stage) &&
           (stage->kind == STAGE_REDUCE ||
            points_in(stage, 0, stage->group_rank) >= MANY_WARPS * LANES / 4 ||
            points_in(stage, stage->group_rank, stage->rank) <= LONGEST_LONE_WALK);
}

/* Whether each group can be left to one warp, which then waits for no other. */
static bool suits_lone_warps(const struct geometry *geometry, const struct stage *stage)
{
    if (stage->kind == STAGE_SCAN)
        return geometry->across ||
               (geometry->groups >= MANY_WARPS && geometry->pieces_in_group == 1);
    return stage->kind == STAGE_REDUCE && geometry->groups >= MANY_WARPS;
}

static void fit_block(struct geometry *geometry, const struct stage *stage, int points)
{
    set_layers(geometry, stage, points);
    geometry->warps = 1;
    count_pieces(geometry, stage);
    if (stage->kind == STAGE_HISTOGRAM)
        geometry->warps = histogram_warps(geometry);
    else if (!suits_lone_warps(geometry, stage))
        geometry->warps = 8;
}

/* Given the choice, the compiler takes twice the registers that a light kernel needs, and so halves
 * the warps that hide its loads. 32 warps leave a thread 64 registers, and 24 leave it 80. */
static int choose_least_blocks(const struct geometry *geometry, const struct stage *stage)
{
    int work = 0;
    for (int32_t i = 0; i < stage->layer_count; i++)
        if (stage->layers[i].kind != LAYER_FINISH || finishes_each_point(geometry, stage))
            work += work_in(&stage->layers[i]);
    if (work > LIGHT_WORK || totals_size(stage) > LIGHT_TOTALS_BYTES)
        return 1;
    return (geometry->swept ? 20 : geometry->tiled || geometry->across ? 24 : 32) / geometry->warps;
}

struct geometry geometry_of(const struct stage *stage, bool across, int resident)
{
    struct geometry geometry = {.across = across};
    for (int32_t i = 0; i < stage->layer_count; i++) {
        geometry.tiled |= stage->layers[i].kind == LAYER_WINDOWED;
        geometry.swept |= stage->layers[i].kind == LAYER_SWEPT;
    }
    geometry.turns = should_turn(stage);
    geometry.tiled |= geometry.turns || geometry.swept;
    geometry.one_row =
        !geometry.tiled && !across && points_in(stage, stage->group_rank, stage->rank - 1) == 1;
    (geometry.tiled ? fit_tile : fit_block)(&geometry, stage, choose_points(&geometry, stage));
    geometry.has_inner = work_in(&stage->layers[stage->body]) <= LIGHT_WORK;
    geometry.least_blocks = choose_least_blocks(&geometry, stage);
    count_pieces(&geometry, stage);

    geometry.wide = is_wide(geometry.groups * geometry.pieces_in_group);
    for (int32_t i = 0; i < stage->layer_count; i++)
        geometry.wide |= layer_is_wide(stage, &stage->layers[i]);
    if (geometry.tiled && !geometry.turns && !geometry.wide && resident > 0) {
        geometry.tile_height = choose_tile_height(&geometry, stage, resident);
        count_pieces(&geometry, stage);
    }
    return geometry;
}
