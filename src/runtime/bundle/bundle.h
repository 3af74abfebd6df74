#ifndef WEFT_RUNTIME_BUNDLE_BUNDLE_H
#define WEFT_RUNTIME_BUNDLE_BUNDLE_H

#include "base/arena.h"
#include "base/digest.h"
#include "weft/bundle.h"

struct bundled_kernel {
    struct digest key;
    int32_t architecture;
    int32_t compiler; /* NVRTC's version, which the driver must have reached */
    const void *cubin;
    size_t size;
};

struct weft_bundle {
    weft_bundle_contents contents;
    const struct bundled_kernel *kernels; /* NULL where only the programs were read */
    struct arena arena;
};

/* NULL when there is none. */
const struct bundled_kernel *bundle_kernel(const weft_bundle *bundle, struct digest key);

#endif
