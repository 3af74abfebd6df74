/* Finishes a job's outputs, saves some and prints the rest. */
#ifndef WEFT_CLI_RESULTS_H
#define WEFT_CLI_RESULTS_H

#include "job.h"
#include "staging.h"

/* Whether each of `files` names an output of its own. */
bool results_check_names(const struct job *job, const struct bindings *files);

/* Saves the outputs that the checked `files` name, all or none. Prints any others to `out` as one
 * JSON value, which is an object for several outputs or with `as_object`. */
bool results_deliver(struct job *job, const struct bindings *files, struct staging *staging,
                     FILE *out, bool as_object);

#endif
