/* Bundles: programs with their GPU kernels compiled ahead of time. docs/bundles.md is the guide. */
#ifndef WEFT_BUNDLE_H
#define WEFT_BUNDLE_H

#include "weft/plan.h"

/* Immutable: threads may share one. */
typedef struct weft_bundle weft_bundle;

/* How one of a program's outputs will be placed. See weft_output for the aliasing. */
typedef struct weft_bundle_output {
    const char *name;
    int64_t strides[WEFT_MAX_RANK]; /* all zero: packed, or those of `in_place_of` */
    const char *in_place_of, *overlaps;
    uint64_t reserved[4];
} weft_bundle_output;

typedef struct weft_bundle_program {
    const char *name, *text;
    /* The type, shape, strides and axes of each. One may have a NULL name: the unnamed input. */
    const weft_port *inputs;
    int input_count;
    /* Outputs that are not listed are packed, and apart from the inputs. */
    const weft_bundle_output *outputs;
    int output_count;
    uint64_t reserved[4];
} weft_bundle_program;

/* Compiles the programs for architectures such as "sm_80,sm_90". Needs NVRTC, but no driver and no
 * GPU. The bundle keeps copies of its arguments. */
WEFT_API weft_status weft_bundle_build(weft_bundle **bundle, const weft_bundle_program *programs,
                                       int count, const char *architectures, weft_error *error);

/* These give WEFT_BAD_BUNDLE for one that is damaged or that another version of weft built. */
WEFT_API weft_status weft_bundle_open(weft_bundle **bundle, const char *path, weft_error *error);
WEFT_API weft_status weft_bundle_from_bytes(weft_bundle **bundle, const void *bytes, size_t size,
                                            weft_error *error);
/* Reads the programs alone, to build them again. It works for a bundle of any earlier version, and
 * for one whose kernels are damaged. The result cannot be loaded or prepared. */
WEFT_API weft_status weft_bundle_open_programs(weft_bundle **bundle, const char *path,
                                               weft_error *error);
/* Streams and plans do not need the bundle that they came from. Takes NULL. */
WEFT_API void weft_bundle_destroy(weft_bundle *bundle);

typedef struct weft_bundle_contents {
    const weft_bundle_program *programs;
    int program_count;
    const char *architectures;
    int kernel_count; /* over all the architectures */
    /* What to save as the bundle's file. */
    const void *bytes;
    size_t size;
} weft_bundle_contents;

/* Both live as long as the bundle. The second is NULL when no program has that name. */
WEFT_API const weft_bundle_contents *weft_bundle_describe(const weft_bundle *bundle);
WEFT_API const weft_bundle_program *weft_bundle_find(const weft_bundle *bundle, const char *name);

/* The first GPU that can run the bundle's kernels, else the CPU. */
WEFT_API weft_device weft_bundle_device(const weft_bundle *bundle);

/* A plan for the named program, on the stream's device. It never compiles. The plan's inputs are in
 * the program's order, with the unnamed one as "(unnamed)". */
WEFT_API weft_status weft_bundle_prepare(const weft_bundle *bundle, const char *name,
                                         weft_stream *stream, weft_plan **plan, weft_error *error);

typedef struct weft_bundle_load_options {
    bool compile_missing; /* let the stream go on compiling what no bundle has */
    uint64_t reserved[4];
} weft_bundle_load_options;

/* Loads the kernels now, for the stream's own pipelines. From then on the stream never compiles:
 * work that needs a kernel that is not loaded gives WEFT_NOT_IN_BUNDLE. A stream may load several
 * bundles. On the CPU, which needs no kernels, this does nothing. `options` may be NULL. */
WEFT_API weft_status weft_bundle_load(const weft_bundle *bundle, weft_stream *stream,
                                      const weft_bundle_load_options *options, weft_error *error);

#endif
