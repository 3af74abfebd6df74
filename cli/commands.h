#ifndef WEFT_CLI_COMMANDS_H
#define WEFT_CLI_COMMANDS_H

#include <stdio.h>

#include "job.h"

bool bench_job(struct job *job);
bool run_batch(const struct options *options);

/* The programs are separated by --and. Ignores `arguments[0]`. */
bool build_bundle(int count, char **arguments);
bool rebuild_bundle(const struct options *options);
bool show_bundle(const struct options *options);

void print_usage(FILE *file);
/* `topic` is an operation's name, or NULL. */
bool print_help(const char *topic);
bool print_devices(void);

#endif
