/* Plans: pipelines prepared for given layouts and aliasing, for hot loops and CUDA graphs. */
#ifndef WEFT_PLAN_H
#define WEFT_PLAN_H

#include "weft/finish.h"

/* Immutable: threads may run one at once, each on its own stream. */
typedef struct weft_plan weft_plan;

/* Compiles what the outputs need for the device of the pipeline's stream. The plan needs neither
 * the pipeline nor that stream afterwards.
 *
 * Runs bind the named inputs (weft_input), in the order recorded; other inputs keep their memory,
 * and host constants their values. Runs bind the outputs in the order given, with a value of
 * separate parts as "name.part" for each part, and a true length as "name.count" after its value.
 * Aliasing is what `in_place_of` and `overlaps` say, or else what the views' pointers show. */
WEFT_API weft_status weft_prepare(const weft_output *outputs, int count, weft_plan **plan);
/* Queued runs still complete. A CUDA graph that captured a run needs the plan alive. */
WEFT_API void weft_plan_destroy(weft_plan *plan);

typedef struct weft_port {
    const char *name;
    weft_view layout; /* without data */
} weft_port;

WEFT_API int weft_plan_input_count(const weft_plan *plan);
WEFT_API int weft_plan_output_count(const weft_plan *plan);
/* NULL beyond the last. */
WEFT_API const weft_port *weft_plan_input(const weft_plan *plan, int index);
WEFT_API const weft_port *weft_plan_output(const weft_plan *plan, int index);
/* Launches a run; on the CPU, stages. */
WEFT_API int weft_plan_kernel_count(const weft_plan *plan);
WEFT_API size_t weft_plan_scratch_size(const weft_plan *plan);

/* Queues one run. `inputs` and `outputs` hold a view a port, with its type, shape and strides.
 *
 * `scratch` is memory on the stream's device, of any alignment and contents. With it a run never
 * allocates, compiles or waits, and can be captured in a CUDA graph. With NULL the stream's
 * workspace provides, which allocates the first time and is refused during a capture. */
WEFT_API weft_status weft_plan_run(const weft_plan *plan, weft_stream *stream,
                                   const weft_view *inputs, const weft_view *outputs, void *scratch,
                                   size_t scratch_size, weft_error *error);

#endif
