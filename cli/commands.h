#ifndef WEFT_CLI_COMMANDS_H
#define WEFT_CLI_COMMANDS_H

#include <stdio.h>

#include "job.h"

bool run_job(struct job *job);
bool bench_job(struct job *job);

void print_usage(FILE *file);
/* `topic` is an operation's name, or NULL. */
bool print_help(const char *topic);
bool print_devices(void);

#endif
