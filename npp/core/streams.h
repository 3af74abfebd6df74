/* Each thread's pipelines: one for each stream that it has lately been handed. */
#ifndef WEFT_NPP_STREAMS_H
#define WEFT_NPP_STREAMS_H

#include "weft/weft.h"

/* An empty pipeline on that CUDA stream, which the CPU ignores. */
weft_status npp_pipeline(weft_device device, void *cuda_stream, weft_pipeline **pipeline,
                         weft_error *error);

#endif
