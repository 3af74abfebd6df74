#include "cuda/emit/geometry.h"

#include <stdlib.h>

#include "base/sizes.h"
#include "cuda/emit/emitter.h"
#include "plan/across.h"

static int knob(const char *name, int value)
{
    const char *text = getenv(name);
    return text ? atoi(text) : value;
}

enum {
    MOST_POINTS = 16,
    MOST_LANE_BYTES = 64,        /* of one access; no pixel is larger */
    MOST_SCATTERED = 8,          /* as in kernels/point.cuh */
    UNROLLED_INSTRUCTIONS = 640, /* bounds a layer's code, and so the time to compile it */
    BYTES_IN_FLIGHT = 64,        /* for each lane: enough to cover the memory's latency */
    SLIDER_REGISTERS = 64,
    LIGHT_WORK = 160,
    LIGHT_TOTALS_BYTES = 64,
    LANE_TOTALS_BYTES = 96,
    MANY_WARPS = 2048,      /* enough to keep the device's memory busy */
    MANY_POINTS = 1 << 18,  /* with fewer, idle lanes cost no time */
    LONGEST_LONE_WALK = 64, /* rows that a warp may go down alone, however few warps there are */
    SHARED_BYTES = 44 << 10
};

static bool only_clamps(const struct chain *chain)
{
    for (int i = 0; i < chain->count; i++)
        if (chain->links[i].scale != 1 ||
            (chain->links[i].border > BORDER_REPLICATE && chain->links[i].border != BORDER_UNUSED))
            return false;
    return true;
}

static bool is_constant(const struct stage *stage, const struct access *access)
{
    for (int axis = 0; axis < stage->rank; axis++)
        if (access->terms[axis].stride != 0)
            return false;
    return !access->item.mixed;
}

enum transfer transfer_of(const struct stage *stage, const struct access *access,
                          struct lane_share share)
{
    const struct term *x = x_term(stage, access);
    int points = share.points;
    int64_t shift = access->run.shift;
    if (x->stride == 0 && access->is_store)
        return MOVE_FIELDS;
    if (x->stride == 0)
        return is_constant(stage, access) ? MOVE_CONSTANT : MOVE_ONCE;
    if (share.scattered)
        return MOVE_FIELDS;
    if (shift > 0 && only_clamps(&x->chain) && points <= INT64_C(1) << shift &&
        access->run.offset % points == 0)
        return MOVE_ONCE;
    if (x->chain.count > 0 && access->run.begin == access->run.end)
        return MOVE_FIELDS;
    if (!is_contiguous(stage, access) || shift > 1 ||
        (shift == 1 && (points == 1 || !only_clamps(&x->chain))))
        return MOVE_FIELDS;
    int bytes = (points >> shift) * access->pixel_size;
    return (access->is_store || !access->dense ? bytes % 4 == 0 : bytes >= 4) ? MOVE_PACKED
                                                                              : MOVE_FIELDS;
}

/* Roughly, the machine instructions of one point. */
static int work_in(const struct layer *layer)
{
    int work = 0;
    for (int32_t i = 0; i < layer->instruction_count; i++) {
        const struct instruction *instruction = &layer->instructions[i];
        const struct window *window = instruction->window;
        if (instruction->kind == DO_WINDOW)
            work +=
                window->separable ? window->width + window->height : window->width * window->height;
        else if (instruction->kind == DO_PRIMITIVE && instruction->primitive == PRIMITIVE_exact)
            work += UNROLLED_INSTRUCTIONS / 2;
        else if (instruction->kind == DO_PRIMITIVE &&
                 (instruction->primitive == PRIMITIVE_divide ||
                  instruction->primitive == PRIMITIVE_square_root))
            work += 8;
        else
            work += instruction->varies == VARIES_BY_POINT;
    }
    return (int)larger(work, 1);
}

static int bytes_loaded(const struct stage *stage, const struct layer *layer,
                        struct lane_share share)
{
    int64_t bytes = 0;
    for (int32_t i = 0; i < layer->access_count; i++) {
        const struct access *access = &layer->accesses[i];
        enum transfer transfer = transfer_of(stage, access, share);
        if (access->is_store || access->buffer < 0 || transfer >= MOVE_ONCE)
            continue;
        /* A field takes a register, however narrow it is. */
        bytes += transfer == MOVE_PACKED ? access->pixel_size * share.points >> access->run.shift
                                         : (int64_t)access->field_count * 4 * share.points;
    }
    return (int)bytes;
}

/* A lane should move one chunk of 16 bytes of its widest pixel, or three where three channels make
 * that impossible; but at least a word of its narrowest. */
static int points_for_memory(const struct stage *stage, const struct layer *layer, int points)
{
    int64_t narrowest = 4;
    int most = points;
    for (int32_t i = 0; i < layer->access_count; i++) {
        const struct access *access = &layer->accesses[i];
        int64_t pixel = access->pixel_size;
        if (x_term(stage, access)->stride == 0 || access->buffer < 0)
            continue;
        if (!is_contiguous(stage, access)) {
            most = (int)smaller(most, access->is_store ? 2 : 4);
            continue;
        }
        narrowest = smaller(narrowest, pixel & -pixel);
        while (points > 1 && points * pixel > ((pixel & (pixel - 1)) ? 48 : 16))
            points /= 2;
        while (most > 1 && most * pixel > MOST_LANE_BYTES)
            most /= 2;
    }
    return (int)smaller(larger(points, 4 / narrowest), most);
}

static int points_for_registers(const struct layer *layer, int points)
{
    int registers = 0;
    for (int32_t i = 0; i < layer->instruction_count; i++) {
        const struct instruction *instruction = &layer->instructions[i];
        int words = scalar_size(instruction->type) > 4 ? 2 : 1;
        if (instruction->kind == DO_WINDOW)
            registers += instruction->window->height * words;
        if (instruction->kind == DO_SWEEP)
            registers += 2 * words;
    }
    while (points > 1 && (points * registers > SLIDER_REGISTERS ||
                          points * work_in(layer) > UNROLLED_INSTRUCTIONS))
        points /= 2;
    return points;
}

static double columns_a_point(const struct sweep *sweep)
{
    return (double)sweep->source_length / (double)sweep->length;
}

/* Whether most of the source's columns go unread. */
static bool is_scattered(const struct sweep *sweep)
{
    return sweep->along_x && sweep->longest <= 2 &&
           columns_a_point(sweep) >= knob("K_SCAT", 25) / 10.0;
}

/* The layers under a sweep along y share its lanes. */
static int points_for_layer(const struct stage *stage, const struct layer *layer, int points)
{
    points = points_for_registers(layer, points_for_memory(stage, layer, points));
    for (int32_t i = 0; i < layer->sweep_count; i++) {
        const struct sweep *sweep = &layer->sweeps[i];
        const struct layer *source = &stage->layers[sweep->layer];
        if (is_scattered(sweep)) {
            int taps = points_for_layer(stage, source, knob("K_SV", MOST_SCATTERED));
            points = (int)smaller(points, larger(taps / sweep->longest, 1));
        } else if (sweep->along_x) {
            /* The spans of a warp's points should about fill a piece of the source. */
            double ratio = columns_a_point(sweep);
            points = (int)smaller(points, knob("K_XV", ratio < 2.5 ? 4 : ratio < 5 ? 2 : 1));
        } else {
            points = points_for_registers(source, points_for_memory(stage, source, points));
        }
    }
    return points;
}

/* The share's batch is the most that it may get. */
static void set_layer(struct geometry *geometry, const struct stage *stage, int32_t index,
                      struct lane_share share)
{
    const struct layer *layer = &stage->layers[index];
    int bytes = bytes_loaded(stage, layer, share);
    for (int32_t i = 0; i < layer->instruction_count; i++)
        if (layer->instructions[i].kind == DO_WINDOW || layer->instructions[i].kind == DO_SWEEP)
            share.batch = 1;
    while (share.batch > 1 &&
           (share.batch * bytes > knob("K_FLIGHT", BYTES_IN_FLIGHT + BYTES_IN_FLIGHT / 4) ||
            share.batch * share.points * work_in(layer) > knob("K_UNROLL", UNROLLED_INSTRUCTIONS)))
        share.batch--;
    geometry->layers[index] = share;
    for (int32_t i = 0; i < layer->access_count; i++)
        if (transfer_of(stage, &layer->accesses[i], share) == MOVE_PACKED)
            geometry->warp_bytes =
                (int)larger(geometry->warp_bytes,
                            round_up(layer->accesses[i].pixel_size * share.points, 4) * LANES + 16);
}

/* As struct cell in kernels/sweep.cuh, whose gaps add up to an eighth. */
static int cell_bytes(int used)
{
    return (int)round_up(used, used <= 8 ? 4 : 16);
}

static bool finishes_each_point(const struct geometry *geometry, const struct stage *stage)
{
    return stage->kind == STAGE_SCAN || geometry->across;
}

static void set_swept_layer(struct geometry *geometry, const struct stage *stage,
                            const struct sweep *sweep, struct lane_share reader)
{
    const struct layer *source = &stage->layers[sweep->layer];
    struct lane_share share = {reader.points, 1, reader.scattered};
    if (!sweep->along_x) {
        share.batch = knob("K_TAPS", sweep->longest <= 2 ? 2 : 3);
    } else if (is_scattered(sweep)) {
        share.points *= sweep->longest;
        share.scattered = true;
    } else {
        int bytes = cell_bytes(source->result_count * scalar_size(sweep->type)) * LANES;
        share.points =
            points_for_layer(stage, source, knob("K_SV", columns_a_point(sweep) > 1.25 ? 8 : 4));
        while (share.points > 1 && share.points * bytes > 4096)
            share.points /= 2;
        geometry->warp_bytes =
            (int)larger(geometry->warp_bytes, (int64_t)share.points * bytes * 9 / 8);
    }
    set_layer(geometry, stage, sweep->layer, share);
}

/* Readers come after their sources, so going backward meets each sweep before its layer. */
static void set_layers(struct geometry *geometry, const struct stage *stage, int points)
{
    struct lane_share usual = {points, knob("K_BATCH", geometry->across ? 8 : 4)};
    struct lane_share finish = {finishes_each_point(geometry, stage) ? points : 1, 1};
    geometry->warp_bytes = 16;
    for (int32_t index = stage->layer_count - 1; index >= 0; index--) {
        const struct layer *layer = &stage->layers[index];
        if (layer->kind != LAYER_SWEPT)
            set_layer(geometry, stage, index, layer->kind == LAYER_FINISH ? finish : usual);
        for (int32_t i = 0; i < layer->sweep_count; i++)
            set_swept_layer(geometry, stage, &layer->sweeps[i], geometry->layers[index]);
    }
}

static int shared_bytes(const struct geometry *geometry, const struct stage *stage)
{
    int bytes = geometry->warps * geometry->warp_bytes;
    for (int32_t i = 0; i < stage->layer_count; i++) {
        const struct layer *layer = &stage->layers[i];
        if (layer->kind == LAYER_WINDOWED)
            bytes += layer->result_count *
                     (64 + scalar_size(result_type(layer)) * geometry->layers[i].points * LANES *
                               (geometry->tile_height + 2 * layer->halo_y));
    }
    return bytes;
}

static void fit_tile(struct geometry *geometry, const struct stage *stage, int points)
{
    int halo_x = 0;
    int halo_y = 0;
    for (int32_t i = 0; i < stage->layer_count; i++) {
        halo_x = (int)larger(halo_x, stage->layers[i].halo_x);
        halo_y = (int)larger(halo_y, stage->layers[i].halo_y);
    }
    /* A swept row is so much work that short tiles are needed to fill the device. */
    int rows = knob("K_ROWS", (geometry->swept ? 16 : 32) + halo_y / 2 * 8);
    geometry->warps = knob("K_WARPS", 4);
    for (;;) {
        geometry->tile_height = rows - 2 * halo_y;
        set_layers(geometry, stage, points);
        if (shared_bytes(geometry, stage) <= (points > 2 ? SHARED_BYTES * 3 / 4 : SHARED_BYTES))
            break;
        if (points > 1)
            points /= 2;
        else if (geometry->tile_height > 1)
            rows--;
        else
            break;
    }
    geometry->halo_lanes = (int)divide_up(halo_x, points);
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

/* In the axes from `first` up to `end`. */
static int64_t points_in(const struct stage *stage, int first, int end)
{
    int64_t points = 1;
    for (int axis = first; axis < end; axis++)
        points *= stage->sizes[axis];
    return points;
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

/* Small enough that the sum of two, and a tile more, fits in 32 bits. */
static bool is_narrow(int64_t number)
{
    return llabs(number) < (INT64_C(1) << 30) - (1 << 20);
}

static bool chain_is_narrow(const struct chain *chain, int64_t largest)
{
    for (int i = 0; i < chain->count; i++) {
        const struct link *link = &chain->links[i];
        if (!is_narrow(largest) || !is_narrow(link->scale) || !is_narrow(link->offset) ||
            !is_narrow(largest * link->scale) || !is_narrow(link->length) || link->shift > 16)
            return false;
        largest = link->length ? link->length : llabs(largest * link->scale) + llabs(link->offset);
    }
    return true;
}

static bool layer_is_narrow(const struct stage *stage, const struct layer *layer)
{
    int64_t extents[STAGE_RANK];
    bool narrow = true;
    for (int axis = 0; axis < stage->rank; axis++) {
        const struct range *bounds = axis == stage->rank - 1 ? &layer->x : &layer->y;
        extents[axis] = axis < stage->rank - 2 ? stage->sizes[axis]
                                               : larger(llabs(bounds->begin), llabs(bounds->end));
        narrow &= is_narrow(extents[axis]);
    }
    for (int32_t i = 0; i < layer->access_count; i++) {
        const struct access *access = &layer->accesses[i];
        narrow &= is_narrow(access->run.offset);
        for (int axis = 0; axis < stage->rank; axis++)
            narrow &= is_narrow(access->terms[axis].stride) &&
                      chain_is_narrow(&access->terms[axis].chain, extents[axis]);
    }
    for (int32_t i = 0; i < layer->sweep_count; i++) {
        const struct sweep *sweep = &layer->sweeps[i];
        narrow &= is_narrow(sweep->length) &&
                  chain_is_narrow(&sweep->chain, extents[stage->rank - (sweep->along_x ? 1 : 2)]);
    }
    return narrow;
}

/* A scan across has only a lane for each group. */
bool goes_across(const struct stage *stage)
{
    return is_faster_across(stage) &&
           (stage->kind == STAGE_REDUCE ||
            points_in(stage, 0, stage->group_rank) >= MANY_WARPS * LANES / 4 ||
            points_in(stage, stage->group_rank, stage->rank) <= LONGEST_LONE_WALK);
}

static int points_for_totals(const struct stage *stage, int points)
{
    const struct layer *body = &stage->layers[stage->body];
    /* Rows of lanes that lie apart stay in the cache only while they are few. */
    for (int32_t i = 0; i < body->access_count; i++)
        if (body->accesses[i].buffer >= 0 &&
            transfer_of(stage, &body->accesses[i], (struct lane_share){MOST_POINTS}) == MOVE_FIELDS)
            return 1;
    while (points > 1 && points * round_up(totals_size(stage), 8) > LANE_TOTALS_BYTES)
        points /= 2;
    const struct layer *finish = &stage->layers[stage->finish];
    for (int32_t i = 0; i < finish->access_count; i++)
        while (points * finish->accesses[i].pixel_size > MOST_LANE_BYTES)
            points /= 2;
    return points;
}

static int choose_points(const struct geometry *geometry, const struct stage *stage)
{
    int points = knob("K_POINTS", geometry->tiled ? MOST_POINTS / 2 : MOST_POINTS);
    for (int32_t i = 0; i < stage->layer_count; i++) {
        const struct layer *layer = &stage->layers[i];
        if (layer->kind != LAYER_SWEPT &&
            (layer->kind != LAYER_FINISH || stage->kind == STAGE_SCAN))
            points = points_for_layer(stage, layer, points);
    }
    if (stage->kind == STAGE_SCAN)
        points = (int)smaller(points, stage->accumulator_count > 4 ? 1 : 4);
    if (geometry->across)
        points = points_for_totals(stage, points);
    int64_t row = stage->sizes[stage->rank - 1] + (geometry->tiled ? 2 * MAX_HALO : 0);
    while (points > 1 && row <= points * LANES / 2 &&
           points_in(stage, 0, stage->rank) >= MANY_POINTS)
        points /= 2;
    return knob("K_V", points);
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
    if (!suits_lone_warps(geometry, stage))
        geometry->warps = knob("K_WARPS", 8);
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
    return (geometry->tiled || geometry->swept || geometry->across ? 24 : 32) / geometry->warps;
}

struct geometry geometry_of(const struct stage *stage, bool across)
{
    struct geometry geometry = {.across = across};
    for (int32_t i = 0; i < stage->layer_count; i++) {
        geometry.tiled |= stage->layers[i].kind == LAYER_WINDOWED;
        geometry.swept |= stage->layers[i].kind == LAYER_SWEPT;
    }
    geometry.one_row = !geometry.tiled && !geometry.swept && !across &&
                       points_in(stage, stage->group_rank, stage->rank - 1) == 1;
    (geometry.tiled ? fit_tile : fit_block)(&geometry, stage, choose_points(&geometry, stage));
    geometry.has_inner = knob("K_INNER", work_in(&stage->layers[stage->body]) <= LIGHT_WORK);
    geometry.least_blocks = knob("K_BLOCKS", choose_least_blocks(&geometry, stage));
    count_pieces(&geometry, stage);

    geometry.wide = !is_narrow(geometry.groups * geometry.pieces_in_group);
    for (int32_t i = 0; i < stage->layer_count; i++)
        geometry.wide |= !layer_is_narrow(stage, &stage->layers[i]);
    return geometry;
}
