/* How many points and rows of each layer a lane takes at once. */
#include "base/sizes.h"
#include "cuda/emit/emitter.h"

enum {
    MOST_POINTS = 16,
    MOST_LANE_BYTES = 64,        /* of one access; no pixel is larger */
    MOST_SCATTERED = 8,          /* as in kernels/point.cuh */
    UNROLLED_INSTRUCTIONS = 640, /* bounds a layer's code, and so the time to compile it */
    BYTES_IN_FLIGHT = 80,        /* for each lane: enough to cover the memory's latency */
    SLIDER_REGISTERS = 64,
    LANE_TOTALS_BYTES = 96,
    MANY_POINTS = 1 << 18 /* with fewer, idle lanes cost no time */
};

/* Roughly its instructions. */
static int primitive_work(enum primitive primitive)
{
    switch (primitive) {
    case PRIMITIVE_exact:
        return UNROLLED_INSTRUCTIONS / 2;
    case PRIMITIVE_power:
    case PRIMITIVE_log10:
        return 72;
    case PRIMITIVE_exp:
    case PRIMITIVE_log:
    case PRIMITIVE_log_of_count:
    case PRIMITIVE_cbrt:
    case PRIMITIVE_quotient:
    case PRIMITIVE_remainder:
        return 16;
    case PRIMITIVE_divide:
    case PRIMITIVE_square_root:
        return 8;
    default:
        return is_elementary(primitive) ? 36 : 1;
    }
}

int work_in(const struct layer *layer)
{
    int work = 0;
    for (int32_t i = 0; i < layer->instruction_count; i++) {
        const struct instruction *instruction = &layer->instructions[i];
        const struct window *window = instruction->window;
        if (instruction->kind == DO_WINDOW)
            work +=
                window->separable ? window->width + window->height : window->width * window->height;
        else if (instruction->kind == DO_PRIMITIVE && primitive_work(instruction->primitive) > 1)
            work += primitive_work(instruction->primitive);
        else
            work += instruction->varies == VARIES_BY_POINT;
    }
    return (int)larger(work, 1);
}

/* Of a lane's packed pixels, before any are shared between its points. */
static int64_t lane_bytes(const struct access *access, int points)
{
    int64_t pixels = access->step ? (points - 1) * access->step + access->columns : points;
    return pixels * access->pixel_size;
}

static int bytes_loaded(const struct stage *stage, const struct layer *layer,
                        struct lane_share share)
{
    int64_t bytes = 0;
    for (int32_t i = 0; i < layer->access_count; i++) {
        const struct access *access = &layer->accesses[i];
        enum transfer transfer = transfer_of(stage, access, share);
        if (access->is_store || access->buffer < 0 || transfer >= MOVE_TURNED)
            continue;
        /* A field takes a register, however narrow it is. */
        bytes += transfer == MOVE_PACKED ? lane_bytes(access, share.points) >> access->run.shift
                                         : (int64_t)access->field_count * 4 * share.points;
    }
    return (int)bytes;
}

/* A lane should move one chunk of 16 bytes of its widest pixel, or three where three channels make
 * that impossible; but at least a word of its narrowest. */
static int points_for_memory(const struct stage *stage, const struct layer *layer, int points)
{
    int least = 1, most = points;
    for (int32_t i = 0; i < layer->access_count; i++) {
        const struct access *access = &layer->accesses[i];
        int64_t pixel = access->pixel_size * larger(access->step, 1);
        if (x_term(stage, access)->stride == 0 || access->buffer < 0)
            continue;
        if (!is_contiguous(stage, access)) {
            most = (int)smaller(most, access->is_store ? 2 : 4);
            continue;
        }
        least = (int)larger(least, pixel == 1 && access->run.shift == 1 ? 8 : 4 / (pixel & -pixel));
        while (points > 1 && points * pixel > ((pixel & (pixel - 1)) ? 48 : 16))
            points /= 2;
        while (most > 1 && most * pixel > MOST_LANE_BYTES)
            most /= 2;
    }
    return (int)smaller(larger(points, least), most);
}

/* A cluster's overlap with its neighbours is a cost for each lane, which few points do not repay.
 */
static int most_unrolled(const struct layer *layer, int points)
{
    for (int32_t i = 0; i < layer->access_count; i++)
        if (points <= 4 && layer->accesses[i].step)
            return 2 * UNROLLED_INSTRUCTIONS;
    return UNROLLED_INSTRUCTIONS;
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
                          points * work_in(layer) > most_unrolled(layer, points)))
        points /= 2;
    return points;
}

static double columns_a_point(const struct sweep *sweep)
{
    return (double)sweep->source_length / (double)sweep->length;
}

bool is_scattered(const struct sweep *sweep)
{
    return sweep->along_x && sweep->longest <= 2 && columns_a_point(sweep) >= 2.5;
}

/* The layers under a sweep along y share its lanes. */
static int points_for_layer(const struct stage *stage, const struct layer *layer, int points)
{
    points = points_for_registers(layer, points_for_memory(stage, layer, points));
    for (int32_t i = 0; i < layer->sweep_count; i++) {
        const struct sweep *sweep = &layer->sweeps[i];
        const struct layer *source = &stage->layers[sweep->layer];
        if (is_scattered(sweep)) {
            int taps = points_for_layer(stage, source, MOST_SCATTERED);
            points = (int)smaller(points, larger(taps / sweep->longest, 1));
        } else if (sweep->along_x) {
            /* The spans of a warp's points should about fill a piece of the source. */
            double ratio = columns_a_point(sweep);
            points = (int)smaller(points, ratio < 2.5 ? 4 : ratio < 5 ? 2 : 1);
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
    while (share.batch > 1 && (share.batch * bytes > BYTES_IN_FLIGHT ||
                               share.batch * share.points * work_in(layer) > UNROLLED_INSTRUCTIONS))
        share.batch--;
    geometry->layers[index] = share;
    for (int32_t i = 0; i < layer->access_count; i++)
        if (transfer_of(stage, &layer->accesses[i], share) == MOVE_PACKED)
            geometry->warp_bytes = (int)larger(
                geometry->warp_bytes,
                round_up(lane_bytes(&layer->accesses[i], share.points), 4) * LANES + 16);
}

/* As struct cell in kernels/sweep.cuh, whose gaps add up to an eighth. */
static int cell_bytes(int used)
{
    return (int)round_up(used, used <= 8 ? 4 : 16);
}

static void set_swept_layer(struct geometry *geometry, const struct stage *stage,
                            const struct sweep *sweep, struct lane_share reader)
{
    const struct layer *source = &stage->layers[sweep->layer];
    struct lane_share share = {reader.points, 1, reader.scattered};
    if (!sweep->along_x) {
        share.batch = sweep->longest <= 2 ? 2 : 3;
    } else if (is_scattered(sweep)) {
        share.points *= sweep->longest;
        share.scattered = true;
    } else {
        int bytes = cell_bytes(source->result_count * scalar_size(sweep->type)) * LANES;
        share.points = points_for_layer(stage, source, columns_a_point(sweep) > 1.25 ? 8 : 4);
        while (share.points > 1 && share.points * bytes > 4096)
            share.points /= 2;
        geometry->warp_bytes =
            (int)larger(geometry->warp_bytes, (int64_t)share.points * bytes * 9 / 8);
    }
    set_layer(geometry, stage, sweep->layer, share);
}

/* Readers come after their sources, so going backward meets each sweep before its layer. */
void set_layers(struct geometry *geometry, const struct stage *stage, int points)
{
    struct lane_share usual = {points, geometry->across ? 8 : 4, .turns = geometry->turns};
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

int choose_points(const struct geometry *geometry, const struct stage *stage)
{
    int points = geometry->tiled ? MOST_POINTS / 2 : MOST_POINTS;
    bool has_windows = false;
    for (int32_t i = 0; i < stage->layer_count; i++) {
        const struct layer *layer = &stage->layers[i];
        has_windows |= layer->kind == LAYER_WINDOWED;
        if (layer->kind != LAYER_SWEPT &&
            (layer->kind != LAYER_FINISH || stage->kind == STAGE_SCAN))
            points = points_for_layer(stage, layer, points);
    }
    if (stage->kind == STAGE_SCAN)
        points = (int)smaller(points, stage->accumulator_count > 4 ? 1 : 4);
    if (geometry->across)
        points = points_for_totals(stage, points);
    int64_t row = stage->sizes[stage->rank - 1] + (has_windows ? 2 * MAX_HALO : 0);
    while (points > 1 && row <= points * LANES / 2 &&
           points_in(stage, 0, stage->rank) >= MANY_POINTS)
        points /= 2;
    return points;
}
