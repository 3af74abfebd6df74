/* Driver functions that the tests call as a host program would, and weft does not. */
#ifndef WEFT_STANDIN_MORE_API_H
#define WEFT_STANDIN_MORE_API_H

#include "cuda/driver/api.h"

typedef struct CUgraph_st *cu_graph;
typedef struct CUgraphExec_st *cu_graph_exec;

enum { CAPTURE_MODE_GLOBAL = 0 };

#define MORE_DRIVER_FUNCTIONS(X)                                                                   \
    X(CtxCreate, 3020, cu_context *context, unsigned flags, int device)                            \
    X(CtxDestroy, 4000, cu_context context)                                                        \
    X(StreamBeginCapture, 10010, cu_stream stream, unsigned mode)                                  \
    X(StreamEndCapture, 10000, cu_stream stream, cu_graph *graph)                                  \
    X(GraphInstantiateWithFlags, 11040, cu_graph_exec *exec, cu_graph graph,                       \
      unsigned long long flags)                                                                    \
    X(GraphLaunch, 10000, cu_graph_exec exec, cu_stream stream)                                    \
    X(GraphExecDestroy, 10000, cu_graph_exec exec)                                                 \
    X(GraphDestroy, 10000, cu_graph graph)

#endif
