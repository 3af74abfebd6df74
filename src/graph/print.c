#include "graph/print.h"

#include <inttypes.h>
#include <string.h>

struct shape_text shape_text(const struct shape *shape)
{
    struct shape_text result = {"scalar"};
    size_t used = 0;
    for (int axis = 0; axis < shape->rank; axis++)
        used += (size_t)snprintf(result.text + used, sizeof result.text - used, "%s%" PRId64,
                                 axis ? "x" : "", shape->sizes[axis]);
    return result;
}

void name_list_add(struct name_list *list, const char *name)
{
    size_t used = strlen(list->text);
    snprintf(list->text + used, sizeof list->text - used, "%s%s", used ? ", " : "", name);
}

static const char *const border_names[] = {"",        " replicate", " reflect",
                                           " mirror", " wrap",      " unused"};

static void print_indices(const struct axis_index *indices, int64_t rank, FILE *out)
{
    for (const struct axis_index *index = indices; index < indices + rank; index++) {
        if (index->from == NO_AXIS) {
            fprintf(out, " [%" PRId64 "]", index->offset);
            continue;
        }
        fprintf(out, " [c%d", index->from);
        if (index->scale != 1)
            fprintf(out, "*%" PRId64, index->scale);
        if (index->offset)
            fprintf(out, "%+" PRId64, index->offset);
        if (index->shift)
            fprintf(out, ">>%d", index->shift);
        fprintf(out, "%s]", border_names[index->border]);
    }
}

static void print_details(const struct graph *graph, const struct node *node, FILE *out)
{
    switch (node->kind) {
    case NODE_INPUT:
        fprintf(out, " %d+%" PRId64, node->index, node->offset);
        break;
    case NODE_LITERAL:
        fprintf(out, " %g", scalar_convert(node->literal, node->type, SCALAR_f64).as_f64);
        break;
    case NODE_PARAMETER:
        fprintf(out, " %d", node->index);
        break;
    case NODE_GATHER:
        fprintf(out, " axes %#x", node->axes);
        break;
    case NODE_INDEX:
        print_indices(node_details(graph, node), graph->nodes[node->operands[0]].shape.rank, out);
        break;
    case NODE_STACK:
        for (int i = 0; i < node->shape.sizes[node->axis]; i++)
            fprintf(out, " %%%d", ((const node_id *)node_details(graph, node))[i]);
        break;
    case NODE_WINDOW: {
        const struct window *window = node_details(graph, node);
        fprintf(out, " %s %dx%d%s", combine_name(node->combine), window->height, window->width,
                border_names[window->border]);
        break;
    }
    case NODE_SWEEP:
        fprintf(out, " %s axis %d", combine_name(node->combine), node->axis);
        break;
    case NODE_REDUCE:
    case NODE_SCAN:
    case NODE_HISTOGRAM:
        fprintf(out, " %s axes %#x", combine_name(node->combine), node->axes);
        break;
    default:
        break;
    }
}

void graph_print(const struct graph *graph, FILE *out)
{
    static const char *const kind_names[] = {
        "input",   "table", "literal", "parameter", "position",  "map",
        "convert", "wrap",  "gather",  "index",     "stack",     "reshape",
        "window",  "sweep", "reduce",  "scan",      "histogram", "scatter"};
    for (node_id id = 0; id < graph->node_count; id++) {
        const struct node *node = &graph->nodes[id];
        fprintf(out, "%%%d %s:%s = %s", id, scalar_name(node->type), shape_text(&node->shape).text,
                node->kind == NODE_MAP ? primitive_name(node->primitive) : kind_names[node->kind]);
        for (int i = 0; i < 3 && node->operands[i] != NO_NODE; i++)
            fprintf(out, " %%%d", node->operands[i]);
        print_details(graph, node, out);
        fprintf(out, "  # %s\n", graph->step_names[node->step]);
    }
}
