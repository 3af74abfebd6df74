#include <stdlib.h>

#include "base/error.h"
#include "runtime/backend.h"
#include "runtime/job.h"
#include "runtime/owned.h"

static weft_status print_stages(const struct schedule *schedule,
                                const weft_explain_options *options, FILE *out, weft_error *error)
{
    weft_status status = WEFT_OK;
    for (int i = 0; i < schedule->stage_count && !status; i++) {
        if (options->instructions) {
            fprintf(out, "\ninstructions of stage %d\n", i + 1);
            stage_print(&schedule->stages[i], out);
        }
        if (options->source) {
            fprintf(out, "\n// The kernel of stage %d\n", i + 1);
            status = cuda_print_source(&schedule->stages[i], out, error);
        }
    }
    return status;
}

static weft_status write_text(const struct schedule *schedule, const weft_explain_options *options,
                              char **text, weft_error *error)
{
    size_t size;
    FILE *out = open_memstream(text, &size);
    if (!out)
        return fail_no_memory(error);
    schedule_print(schedule, out);
    weft_status status = options ? print_stages(schedule, options, out, error) : WEFT_OK;
    bool lost = ferror(out);
    if ((fclose(out) || lost || !*text) && !status)
        status = fail_no_memory(error);
    if (status) {
        free(*text);
        *text = nullptr;
    }
    return status;
}

static weft_status explain(struct job *job, const weft_explain_options *options, char **text)
{
    if (!text)
        return fail(&job->error, WEFT_INVALID, "text is NULL");
    for (int output = 0; output < job->request.output_count; output++)
        if (!job->results[output].placed)
            claim_owned_input(job, output);
    struct schedule schedule;
    weft_status status = schedule_make(&schedule, &job->request, &job->error);
    if (status)
        return status;
    status = write_text(&schedule, options, text, &job->error);
    schedule_free(&schedule);
    return status;
}

weft_status weft_explain(const weft_output *outputs, int count, const weft_explain_options *options,
                         char **text)
{
    struct job job;
    if (text)
        *text = nullptr;
    weft_status status = job_begin(&job, JOB_EXPLAIN, outputs, count);
    return job_end(&job, status ? status : explain(&job, options, text));
}
