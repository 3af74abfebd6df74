/* Turns a caller's outputs into a request to the planner: the common start of finishing, preparing
 * and explaining. */
#ifndef WEFT_RUNTIME_JOB_H
#define WEFT_RUNTIME_JOB_H

#include "graph/pipeline.h"
#include "plan/schedule.h"
#include "weft/finish.h"

enum { MAX_PORTS = 1024 };

enum job_purpose { JOB_FINISH, JOB_PREPARE, JOB_EXPLAIN };

/* A value becomes several results when it has parts or a count: first the value itself or each of
 * its parts in turn, then the count. */
struct result {
    const char *name;
    const weft_output *asked;
    bool placed; /* the caller gave its view */
    bool is_count;
};

struct job {
    weft_pipeline *pipeline;
    enum job_purpose purpose;
    struct request request;
    struct output *outputs; /* the request's */
    uint8_t *aliasing;      /* the request's */
    struct result *results; /* one an output */
    struct arena arena;
    weft_error error;
};

/* Every call is matched by job_end, even when it fails. */
weft_status job_begin(struct job *job, enum job_purpose purpose, const weft_output *outputs,
                      int count);
/* Makes the job's error the pipeline's, and gives `status`. */
weft_status job_end(struct job *job, weft_status status);

/* Checks an input against the pipeline's stream: its memory too, if any stage reads it. */
weft_status job_check_input(struct job *job, int input, bool is_read);

/* These name the input or output in the job's error. */
weft_status job_blame_input(struct job *job, weft_status status, int input);
weft_status job_blame_output(struct job *job, weft_status status, int output);

#endif
