/* The command line of run, explain and bench. */
#ifndef WEFT_CLI_OPTIONS_H
#define WEFT_CLI_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

/* [NAME=]TEXT */
struct binding {
    char *name; /* NULL: unnamed */
    const char *text;
};

struct options {
    const char *program, *program_file, *device;
    struct binding *inputs, *outputs;
    int input_count, output_count;
    int64_t threads, max_pixels;
    bool help, json, source, instructions;
};

/* `arguments[0]` is the command's name. Release the options after a failure too. */
bool options_parse(struct options *options, int count, char **arguments);
void options_release(struct options *options);

/* Reads the decimal digits at `*text` and moves past them. False for none, or too many. */
bool take_count(const char **text, int64_t *count);

#endif
