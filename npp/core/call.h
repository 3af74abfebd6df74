/* What an adapter sees of one call. Arguments of each kind count from 0, in the row's order.
 *
 * The first failure sticks, in the call or in its pipeline, and nothing is then written. So an
 * adapter checks only its own modes. If it returns a warning, its stores still run. */
#ifndef WEFT_NPP_CALL_H
#define WEFT_NPP_CALL_H

#include "core/function.h"

enum { NPP_MAX_PLANES = 4, NPP_MAX_OF_A_KIND = 6, NPP_MAX_STORES = 12, NPP_MAX_NUMBERS = 16 };

/* An image, signal, table or result. An adapter may change it until it is loaded or stored. */
struct npp_array {
    const struct npp_word *word;
    char *data[NPP_MAX_PLANES];
    int64_t steps[NPP_MAX_PLANES];
    int64_t width, height; /* of the first plane; a signal is one row */
    weft_value loaded[NPP_MAX_PLANES];
};

struct npp_constant {
    const struct npp_word *word;
    const void *data;
    double numbers[NPP_MAX_NUMBERS]; /* of one on the host; a complex number takes two */
};

struct npp_call {
    const struct npp_function *function;
    const void *data; /* the row's */
    weft_pipeline *pipeline;
    weft_device device;
    NppStatus status;

    struct npp_array *sources[NPP_MAX_OF_A_KIND]; /* src and srcdst */
    struct npp_array *outputs[NPP_MAX_OF_A_KIND]; /* dst, srcdst and result */
    struct npp_array *tables[NPP_MAX_OF_A_KIND], *mask;
    struct npp_constant *constants[NPP_MAX_OF_A_KIND];
    int integers[NPP_MAX_OF_A_KIND];   /* int and enumerations */
    void *pointers[NPP_MAX_OF_A_KIND]; /* host, and the addresses of structs */
    int source_count, output_count, table_count, constant_count, integer_count, pointer_count;

    int64_t width, height; /* roi; or length, and 1 */
    int scale;
    weft_rounding rounding;
    int coi; /* from 1; 0 where there is none */

    struct npp_store {
        weft_value value;
        weft_view view;
    } *stores;
    int store_count;
};

/* Keeps the first failure, and gives it. */
NppStatus npp_fail(struct npp_call *call, NppStatus status);

/* H x W, H x W x C or a signal. Planes of one size are joined, alpha is left out, and a channel of
 * interest is chosen. */
weft_value npp_source(struct npp_call *call, int source);
/* One plane, or all the channels of interleaved pixels, alpha too. */
weft_value npp_plane(struct npp_call *call, int source, int plane);
/* All zero, which options take as "not given", where the function has none. */
weft_value npp_mask(struct npp_call *call);
/* `length` packed elements on the device. `part` chooses among a list of pointers. */
weft_value npp_table(struct npp_call *call, int table, int part, int64_t length);
/* One number, or one a channel, on the host or the device. */
weft_value npp_constant(struct npp_call *call, int index);
/* For memory that no word describes. Fills in the device. */
weft_value npp_load(struct npp_call *call, weft_view view);

/* These cast to the output's type, with ties to even, and give the call's status.
 *
 * An image keeps the pixels that its mask leaves out, and its alpha unless the value has that
 * channel too. Planes of one size are split. A constant fills it. A result takes the value's
 * elements in row-major order. */
NppStatus npp_store(struct npp_call *call, int output, weft_value value);
/* One plane of an image, one of a list of results, or a result from its element `part` on. */
NppStatus npp_store_part(struct npp_call *call, int output, int part, weft_value value);

static inline weft_type npp_source_type(const struct npp_call *call, int source)
{
    return call->sources[source]->word->type;
}

static inline weft_type npp_output_type(const struct npp_call *call, int output)
{
    return call->outputs[output]->word->type;
}

/* The first output's type, the scale factor and the rounding. */
weft_arithmetic_options npp_arithmetic_options(const struct npp_call *call);

#endif
