#include "core/call.h"

/* Scratch comes from the stream's workspace. A size of 0 would make callers pass NULL. */
NppStatus npp_buffer_size(struct npp_call *call)
{
    enum { TOKEN_SIZE = 16 };
    *(size_t *)call->pointers[call->pointer_count - 1] = TOKEN_SIZE;
    return NPP_SUCCESS;
}
