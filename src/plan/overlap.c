/* Decides whether an output may be written while an input that it overlaps is still being read. */
#include <stdlib.h>

#include "plan/planner.h"

static const struct access *find_access(const struct layer *layer, int32_t buffer)
{
    for (int32_t i = 0; i < layer->access_count; i++)
        if (layer->accesses[i].buffer == buffer)
            return &layer->accesses[i];
    return nullptr;
}

/* The last layer that touches the buffer, or -1. */
static int32_t find_layer(const struct stage *stage, int32_t buffer)
{
    int32_t layer = stage->layer_count - 1;
    while (layer >= 0 && !find_access(&stage->layers[layer], buffer))
        layer--;
    return layer;
}

enum reach { SAME_POINT, NEIGHBOUR, ELSEWHERE };

/* Both go through the same view, all of which the store covers; so equal strides leave the load no
 * room to be offset. */
static enum reach reach_of(const struct stage *stage, const struct access *load,
                           const struct access *store)
{
    if (load->table.length > 0)
        return ELSEWHERE;
    enum reach reach = SAME_POINT;
    for (int axis = 0; axis < stage->rank; axis++) {
        const struct term *term = &load->terms[axis];
        const struct link *link = &term->chain.links[0];
        if (stage->sizes[axis] == 1)
            continue;
        int64_t step = load->step && axis == stage->rank - 1 ? load->step : 1;
        if (term->stride * step != store->terms[axis].stride || term->stride == 0)
            return ELSEWHERE;
        if (term->chain.count == 0)
            continue;
        if (load->step || term->chain.count > 1 || link->scale != 1 || llabs(link->offset) != 1)
            return ELSEWHERE;
        reach = NEIGHBOUR;
    }
    return reach;
}

static bool works_in_place(struct stage *stage, int32_t input, int32_t output, bool edges_saved)
{
    int32_t writer = find_layer(stage, output);
    const struct access *store = find_access(&stage->layers[writer], output);
    if (stage->kind != STAGE_SCAN && writer == stage->finish)
        return false;
    for (int32_t i = 0; i < stage->layer_count; i++) {
        const struct layer *layer = &stage->layers[i];
        for (int32_t k = 0; k < layer->access_count; k++) {
            if (layer->accesses[k].buffer != input)
                continue;
            enum reach reach = reach_of(stage, &layer->accesses[k], store);
            bool one_row = stage->layer_count == 1 && stage->rank == 2 && stage->sizes[0] == 1;
            if ((i != writer && stage->kind != STAGE_SCAN) || reach == ELSEWHERE ||
                (reach == NEIGHBOUR && !(edges_saved && one_row)))
                return false;
            stage->ordered |= reach == NEIGHBOUR;
        }
    }
    stage->in_place = true;
    return true;
}

static bool is_safe(struct schedule *schedule, int32_t input, int32_t output, bool same_view,
                    bool edges_saved)
{
    bool written = false;
    for (int32_t i = 0; i < schedule->stage_count; i++) {
        struct stage *stage = &schedule->stages[i];
        bool reads = find_layer(stage, input) >= 0;
        bool writes = find_layer(stage, output) >= 0;
        if (reads && written)
            return false;
        if (reads && writes && !(same_view && works_in_place(stage, input, output, edges_saved)))
            return false;
        written |= writes;
    }
    return true;
}

bool overlaps_check(struct planner *planner, bool edges_saved, bool *copied)
{
    const struct request *request = planner->request;
    int32_t inputs = planner->graph->input_count;
    bool changed = false;
    for (int32_t output = 0; request->aliasing && output < request->output_count; output++) {
        for (int32_t input = 0; input < inputs && !copied[output]; input++) {
            enum aliasing aliasing = request->aliasing[(int64_t)output * inputs + input];
            if (aliasing != ALIAS_NONE && !is_safe(planner->schedule, input, inputs + output,
                                                   aliasing == ALIAS_SAME, edges_saved))
                changed = copied[output] = true;
        }
    }
    return changed;
}
