#ifndef WEFT_NPP_BUFFERS_H
#define WEFT_NPP_BUFFERS_H

#include "core/call.h"

/* Answers a query for the size of scratch, whose last host pointer takes it. */
NppStatus npp_buffer_size(struct npp_call *call);

#endif
