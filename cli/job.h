/* A task on one thread: a stream, and the program recorded on the inputs. */
#ifndef WEFT_CLI_JOB_H
#define WEFT_CLI_JOB_H

#include "task.h"

struct job {
    const struct task *task;
    weft_stream *stream;
    weft_pipeline *pipeline;
    weft_array **uploads; /* one an input; NULL where the host's memory serves */
    weft_text_outputs *recorded;
    weft_output *outputs;
    int output_count;
};

/* `threads` is 0 for every processor. Close the job after a failure too. */
bool job_open(struct job *job, const struct task *task, int threads);
/* Replaces any earlier recording. `varying` is the host array for the input that varies, if any. */
bool job_record(struct job *job, const weft_view *varying);
void job_close(struct job *job);

/* An input's name in the pipeline. */
const char *port_name(const struct task_input *input);
/* The output that `name` picks, which may be NULL if there is only one; else -1, reported. */
int job_output_named(const struct job *job, const char *name, const char *file);

#endif
