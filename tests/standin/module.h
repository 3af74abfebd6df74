/* What a kernel built for the host and the stand-in driver know of each other. C and C++. */
#ifndef WEFT_STANDIN_MODULE_H
#define WEFT_STANDIN_MODULE_H

enum { STANDIN_WARP = 32 };

struct standin_place {
    struct {
        unsigned x, y, z;
    } thread, block, block_size, grid_size;
};

struct standin_module {
    /* Set by the kernel's side. */
    void (*run)(const void *parameter);
    unsigned long parameter_size;
    char *shared_begin, *shared_end; /* all its uninitialised statics */
    /* Set by the driver. */
    struct standin_place place;
    void (*meet_block)(void);
    /* Waits for the warp, and gives what each lane offered. Lanes that have ended offer 0. */
    const unsigned *(*meet_warp)(unsigned offer);
    void (*fault)(const char *format, ...);
};

/* A stand-in CUBIN is this, and then a shared object that exports `standin_self`. */
struct standin_image {
    unsigned long magic, size;
};

enum { STANDIN_MAGIC = 0x77656674 };

#endif
