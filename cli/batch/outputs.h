/* Where a batch saves each file's outputs. */
#ifndef WEFT_CLI_BATCH_OUTPUTS_H
#define WEFT_CLI_BATCH_OUTPUTS_H

#include "batch/files.h"
#include "staging.h"

/* Refuses, before any work, a pattern that is wrong and outputs that would replace an input, each
 * other or, unasked, any file. Marks the files that --skip-existing skips. */
bool outputs_check(const struct options *options, struct batch_files *files);

/* The patterns of -o, filled in for the file. Free them after a failure too. */
bool outputs_name(struct bindings *paths, const struct options *options,
                  const struct batch_file *file);
void outputs_free(struct bindings *paths);

struct staging staging_for(const struct options *options, const struct batch_file *file);

#endif
