/* What a batch tells its user: results in the files' order, a bar on a terminal, and a summary. */
#ifndef WEFT_CLI_BATCH_PROGRESS_H
#define WEFT_CLI_BATCH_PROGRESS_H

#include "batch/files.h"
#include "weft/stream.h"

/* For one thread at a time. */
struct progress {
    struct batch_files *files;
    size_t finished, failed, skipped;
    size_t reported; /* the files before this one have been printed */
    bool on_terminal, bar_shown;
    double started, drawn;
};

void progress_start(struct progress *progress, struct batch_files *files);
/* The file's `printed` and `problem` are final. False once standard output cannot be written. */
bool progress_finish(struct progress *progress, struct batch_file *file);
void progress_clear(struct progress *progress);
/* Lists the failures, and sets the exit status. `counters`, if not NULL, are printed too. */
void progress_summarise(const struct progress *progress, const weft_counters *counters);

#endif
