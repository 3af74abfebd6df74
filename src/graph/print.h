#ifndef WEFT_GRAPH_PRINT_H
#define WEFT_GRAPH_PRINT_H

#include <stdio.h>

#include "graph/graph.h"

struct shape_text {
    char text[WEFT_MAX_RANK * 21];
};

/* "2160x3840x3", or "scalar" at rank 0. */
struct shape_text shape_text(const struct shape *shape);

/* "first, second, third", cut short when full. Zeroed, it is empty. */
struct name_list {
    char text[200];
};

void name_list_add(struct name_list *list, const char *name);

/* One line a node. */
void graph_print(const struct graph *graph, FILE *out);

#endif
