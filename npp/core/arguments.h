#ifndef WEFT_NPP_ARGUMENTS_H
#define WEFT_NPP_ARGUMENTS_H

#include "core/call.h"

/* What a call points into. It needs no clearing. */
struct npp_storage {
    struct npp_array arrays[3 * NPP_MAX_OF_A_KIND + 1];
    struct npp_constant constants[NPP_MAX_OF_A_KIND];
    struct npp_store stores[NPP_MAX_STORES];
    int array_count;
};

/* Sorts the C arguments into the call, and checks what needs no view. */
NppStatus npp_read_arguments(struct npp_call *call, struct npp_storage *storage,
                             const void *const *arguments);

/* Fills in a constant's numbers from its word and data. */
void npp_read_numbers(struct npp_constant *constant);

#endif
