/* The command line of the commands that take options. */
#ifndef WEFT_CLI_OPTIONS_H
#define WEFT_CLI_OPTIONS_H

#include <stdint.h>

enum command {
    RUN,
    BATCH,
    EXPLAIN,
    BENCH,
    BUNDLE_BUILD,
    BUNDLE_REBUILD,
    BUNDLE_SHOW,
    COMMAND_COUNT
};

/* As typed: "run", "bundle build". */
extern const char *const command_names[COMMAND_COUNT];

/* [NAME=]TEXT */
struct binding {
    char *name; /* NULL: unnamed */
    const char *text;
};

struct bindings {
    struct binding *items;
    int count;
};

struct options {
    enum command command;
    const char *program, *program_file, *bundle, *name, *device, *architectures, *as, *raw;
    struct bindings inputs, outputs, pitches, in_place;
    int64_t threads, jobs, max_pixels;
    bool help, json, source, instructions;
    bool recursive, overwrite, skip_existing, replace_inputs, stats;
};

/* Ignores `arguments[0]`. Release the options after a failure too. */
bool options_parse(struct options *options, enum command command, int count, char **arguments);
void options_release(struct options *options);

/* Either may be NULL, for no name. */
bool names_equal(const char *a, const char *b);
/* Reads the decimal digits at `*text` and moves past them. False for none, or too many. */
bool take_count(const char **text, int64_t *count);
/* All of `text`, from 1 to `most`. Messages name the long `option`. */
bool read_count(const char *option, const char *text, int64_t most, int64_t *count);

#endif
