/* What run, explain and bench share: the inputs read, and the program recorded on them. */
#ifndef WEFT_CLI_JOB_H
#define WEFT_CLI_JOB_H

#include "options.h"
#include "weft/weft.h"

struct job_input {
    const char *port; /* its name in the pipeline */
    weft_view host;
    weft_array *on_device; /* NULL where the host's memory serves */
};

struct job {
    const struct options *options;
    weft_stream *stream;
    weft_pipeline *pipeline;
    struct job_input *inputs;
    weft_text_outputs *recorded;
    weft_output *outputs;
    int output_count;
};

enum job_needs {
    NEEDS_LAYOUTS, /* no stream and no random data */
    NEEDS_DATA,
    NEEDS_OWN_ARRAYS, /* each input packed in `on_device`, on the CPU too */
};

/* Close the job after a failure too. */
bool job_open(struct job *job, const struct options *options, enum job_needs needs);
void job_close(struct job *job);

#endif
