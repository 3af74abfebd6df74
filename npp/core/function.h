/* What the generator writes for each entry point. README.md explains the words behind it. */
#ifndef WEFT_NPP_FUNCTION_H
#define WEFT_NPP_FUNCTION_H

#include "core/types.h"
#include "weft/weft.h"

enum npp_word_kind {
    NPP_WORD_SRC,
    NPP_WORD_DST,
    NPP_WORD_SRCDST,
    NPP_WORD_MASK,
    NPP_WORD_TABLE,
    NPP_WORD_RESULT,
    NPP_WORD_CONST,
    NPP_WORD_ROI,
    NPP_WORD_LENGTH,
    NPP_WORD_SCALE,
    NPP_WORD_ROUNDING,
    NPP_WORD_COI,
    NPP_WORD_INT,
    NPP_WORD_STRUCT,
    NPP_WORD_HOST,
    NPP_WORD_SCRATCH
};

/* One word of a row, as it applies to one function. It stands for one or more C parameters. */
struct npp_word {
    enum npp_word_kind kind;
    weft_type type;
    int count;             /* channels that an adapter sees; numbers in a constant */
    int pixel;             /* elements from one pixel to the next */
    int planes;            /* pointers */
    int x_shift, y_shift;  /* planes after the first are smaller by these powers of two */
    bool alpha;            /* a last channel that adapters do not see */
    bool pitched;          /* a step follows the pointer */
    bool listed;           /* the pointers come in a host array */
    bool steps;            /* so do the steps */
    bool sized;            /* an NppiSize follows the step */
    bool free;             /* takes the size of what is stored */
    bool by_value, device; /* where a constant is; else in a host array */
};

struct npp_call;

struct npp_function {
    const char *name;
    NppStatus (*adapter)(struct npp_call *call);
    const void *data;
    const struct npp_word *words;
    int word_count;
};

/* `arguments` has the address of each C parameter before the context, which may be NULL. */
NppStatus npp_run(const struct npp_function *function, const void *const *arguments,
                  const NppStreamContext *context);

#endif
