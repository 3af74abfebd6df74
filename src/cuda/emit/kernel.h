/* Turns a stage into the text of one kernel and the recipe for its launch. Calls no CUDA. */
#ifndef WEFT_CUDA_EMIT_KERNEL_H
#define WEFT_CUDA_EMIT_KERNEL_H

#include "plan/schedule.h"

#define KERNEL_NAME "weft_stage"

enum { MAX_ARGUMENT_WORDS = 512, STREAM_COUNTERS = 8 << 10 };

enum patch_kind {
    PATCH_BUFFER,    /* add the address of buffer `source` to the word */
    PATCH_PARAMETER, /* the bits of parameter `source` */
    PATCH_SCRATCH,   /* add the address of the back end's scratch */
    PATCH_COUNTERS   /* the address of STREAM_COUNTERS u32 that are 0, and that it leaves 0 */
};

struct patch {
    enum patch_kind kind;
    int32_t word, source;
};

/* The kernel has one parameter: `words`, after the patches. Its grid and blocks have one dimension,
 * and its shared memory is static. */
struct kernel {
    char *source; /* includes files of src/math and src/cuda/kernels by their path under src/ */
    int32_t word_count, patch_count;
    uint64_t words[MAX_ARGUMENT_WORDS];
    struct patch patches[MAX_ARGUMENT_WORDS];
    int32_t threads;
    int32_t blocks;
    int64_t scratch_size;  /* a stage's scratch is free again when it ends */
    int64_t cleared_size;  /* this much of the scratch must be zeroed before each launch */
    int64_t counters_size; /* the bytes of the counters that it uses */
    /* With any blocks, it is launched a second time, with that word set to 1. */
    struct second_launch {
        int32_t blocks, word;
    } again;
};

/* `resident` is how many of the kernel's blocks the device holds at once, or 0 if that is not known
 * yet. It tunes the launch and never changes the source. Leaves nothing to free when it fails. */
weft_status kernel_emit(struct kernel *kernel, const struct stage *stage, int resident,
                        weft_error *error);
void kernel_free(struct kernel *kernel);

#endif
