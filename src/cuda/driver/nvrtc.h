/* Finds NVRTC and compiles kernels with it. Needs neither a driver nor a GPU. */
#ifndef WEFT_CUDA_DRIVER_NVRTC_H
#define WEFT_CUDA_DRIVER_NVRTC_H

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#include "weft/status.h"

enum { NVRTC_NEWEST_DRIVER = 13000, NVRTC_MAX_OPTIONS = 8 };

/* One NVRTC library and the architecture to compile for. Plain bytes, with zeroed padding. */
struct nvrtc {
    int32_t version; /* 13000 for 13.0 */
    int32_t architecture;
    int64_t size, modified; /* of the file, as releases within a version differ */
    char path[PATH_MAX];
};

struct nvrtc_options {
    int count;
    const char *words[NVRTC_MAX_OPTIONS];
    char architecture[40];
};

/* Loads the newest library that suits a driver of that version and knows that architecture. The
 * error's message says what was wrong with the best candidate. */
weft_status nvrtc_find(struct nvrtc *nvrtc, int driver_version, int architecture,
                       weft_error *error);
/* Whether the file is still the one that was found. */
bool nvrtc_is_unchanged(const struct nvrtc *nvrtc);
void nvrtc_choose_options(const struct nvrtc *nvrtc, struct nvrtc_options *options);

/* The source may include the embedded headers. The caller frees `*cubin`. A kernel that the
 * assembler would get wrong (see hazards.h) is assembled without optimisation. */
weft_status nvrtc_compile(const struct nvrtc *nvrtc, const char *source, char **cubin, size_t *size,
                          weft_error *error);

#endif
