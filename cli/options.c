#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "problem.h"

enum { FIRST_LONG_CODE = 256, MOST_THREADS = 1024 };
static const int64_t DEFAULT_MAX_PIXELS = INT64_C(1) << 31;

const char *const command_names[COMMAND_COUNT] = {
    "run", "batch", "explain", "bench", "bundle build", "bundle rebuild", "bundle show"};

#define IN(command) (1U << (command))
#define FIELD(name) offsetof(struct options, name)

enum {
    IN_JOBS = IN(RUN) | IN(BATCH) | IN(EXPLAIN) | IN(BENCH),
    IN_PROGRAMS = IN_JOBS | IN(BUNDLE_BUILD),
    IN_BUILDS = IN(BUNDLE_BUILD) | IN(BUNDLE_REBUILD),
};

static const struct rule {
    const char *name;
    unsigned commands;
    enum { FLAG, TEXT, COUNT, BINDING } kind;
    size_t field;
    char letter;
    int64_t most;
} rules[] = {
    {"help", ~0U, FLAG, FIELD(help), 'h'},
    {"file", IN_PROGRAMS, TEXT, FIELD(program_file), 'f'},
    {"output", IN(RUN) | IN(BATCH) | IN_BUILDS, BINDING, FIELD(outputs), 'o'},
    {"bundle", IN_JOBS, TEXT, FIELD(bundle)},
    {"name", IN_PROGRAMS, TEXT, FIELD(name)},
    {"device", IN_JOBS, TEXT, FIELD(device)},
    {"threads", IN_JOBS, COUNT, FIELD(threads), .most = MOST_THREADS},
    {"max-pixels", IN_PROGRAMS, COUNT, FIELD(max_pixels), .most = INT64_MAX},
    {"json", IN(BENCH), FLAG, FIELD(json)},
    {"source", IN(EXPLAIN), FLAG, FIELD(source)},
    {"instructions", IN(EXPLAIN), FLAG, FIELD(instructions)},
    {"as", IN(BATCH), TEXT, FIELD(as)},
    {"raw", IN(BATCH), TEXT, FIELD(raw)},
    {"jobs", IN(BATCH), COUNT, FIELD(jobs), 'j', MOST_THREADS},
    {"recursive", IN(BATCH), FLAG, FIELD(recursive), 'r'},
    {"overwrite", IN(BATCH), FLAG, FIELD(overwrite)},
    {"skip-existing", IN(BATCH), FLAG, FIELD(skip_existing)},
    {"replace-inputs", IN(BATCH), FLAG, FIELD(replace_inputs)},
    {"stats", IN(BATCH), FLAG, FIELD(stats)},
    {"arch", IN_BUILDS, TEXT, FIELD(architectures)},
    {"pitch", IN(BUNDLE_BUILD), BINDING, FIELD(pitches)},
    {"in-place", IN(BUNDLE_BUILD), BINDING, FIELD(in_place)},
};

bool names_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool take_count(const char **text, int64_t *count)
{
    if (!isdigit((unsigned char)**text))
        return false;
    char *rest;
    errno = 0;
    *count = strtoll(*text, &rest, 10);
    *text = rest;
    return errno == 0;
}

bool read_count(const char *option, const char *text, int64_t most, int64_t *count)
{
    const char *rest = text;
    if (take_count(&rest, count) && !*rest && *count >= 1 && *count <= most)
        return true;
    return wrong_use("--%s takes a whole number from 1 to %lld, not '%s'", option, (long long)most,
                     text);
}

static bool add_binding(struct bindings *bindings, const char *what, const char *text)
{
    int length = 0;
    while (isalpha((unsigned char)text[length]) || text[length] == '_' ||
           (length > 0 && isdigit((unsigned char)text[length])))
        length++;
    struct binding *added = &bindings->items[bindings->count++];
    added->text = text;
    if (length > 0 && text[length] == '=') {
        added->text += length + 1;
        added->name = formatted("%.*s", length, text);
        if (!added->name)
            return false;
    }
    return *added->text || wrong_use("the %s '%s' names no file", what, text);
}

static bool is_distinct(const struct bindings *bindings, const char *what, const char *advice)
{
    const struct binding *last = &bindings->items[bindings->count - 1];
    for (const struct binding *earlier = bindings->items; earlier < last; earlier++) {
        if (!earlier->name && !last->name)
            return wrong_use("only one %s may be unnamed, but '%s' and '%s' are; write NAME=%s%s",
                             what, earlier->text, last->text, last->text, advice);
        if (names_equal(earlier->name, last->name))
            return wrong_use("the %s '%s' is given twice", what, last->name);
    }
    return true;
}

static bool add_input(struct options *options, const char *text)
{
    struct bindings *inputs = &options->inputs;
    bool is_batch = options->command == BATCH;
    bool has_dash = strncmp(text, "\u2013", 3) == 0 || strncmp(text, "\u2014", 3) == 0;
    if (has_dash && access(text, F_OK) != 0)
        return wrong_use("'%s' starts with a typographic dash; write a plain - or --", text);
    /* The shell's wildcards give names with '=' in them as they are. */
    if (is_batch && access(text, F_OK) == 0)
        inputs->items[inputs->count++].text = text;
    else if (!add_binding(inputs, "input", text))
        return false;
    return (is_batch && !inputs->items[inputs->count - 1].name) ||
           is_distinct(inputs, "input",
                       ", put -o before an output, or use 'weft batch' for many files");
}

static bool follow_rule(struct options *options, const struct rule *rule)
{
    if (!(rule->commands & IN(options->command)))
        return wrong_use("--%s is an option of 'weft %s', not of 'weft %s'", rule->name,
                         command_names[__builtin_ctz(rule->commands)],
                         command_names[options->command]);
    void *field = (char *)options + rule->field;
    switch (rule->kind) {
    case FLAG:
        return *(bool *)field = true;
    case TEXT:
        if (*(const char **)field)
            return wrong_use("--%s is given twice", rule->name);
        *(const char **)field = optarg;
        return true;
    case COUNT:
        return read_count(rule->name, optarg, rule->most, field);
    default:
        return add_binding(field, rule->name, optarg) && is_distinct(field, rule->name, "");
    }
}

static void report_wrong_option(const char *argument)
{
    if (optopt > 0 && optopt < FIRST_LONG_CODE) {
        report(EXIT_WRONG_USE, "unknown option '-%c'; a program that starts with '-' goes after --",
               optopt);
    } else if (optopt) {
        report(EXIT_WRONG_USE, "'%s': this option takes no value", argument);
    } else {
        const char *name = argument + strspn(argument, "-");
        weft_spelling spelling = {.wrong = name, .length = strcspn(name, "=")};
        for (int i = 0; i < COUNT_OF(rules); i++)
            weft_spelling_offer(&spelling, rules[i].name);
        report_unknown("option", &spelling, "'weft help' lists the options");
    }
}

static bool read_option(struct options *options, int code, const char *last)
{
    for (int i = 0; i < COUNT_OF(rules); i++)
        if (code == rules[i].letter || code == FIRST_LONG_CODE + i)
            return follow_rule(options, &rules[i]);
    if (code == ':')
        return wrong_use("%s needs a value", last);
    report_wrong_option(last);
    return false;
}

static bool read_options(struct options *options, int count, char **arguments)
{
    struct option names[COUNT_OF(rules) + 1] = {};
    char letters[2 * COUNT_OF(rules) + 2] = ":", *end = letters + 1;
    for (int i = 0; i < COUNT_OF(rules); i++) {
        names[i] =
            (struct option){rules[i].name, rules[i].kind != FLAG, nullptr, FIRST_LONG_CODE + i};
        if (rules[i].letter)
            end += sprintf(end, "%c%s", rules[i].letter, rules[i].kind == FLAG ? "" : ":");
    }
    optind = 0; /* starts afresh */
    for (int code; (code = getopt_long(count, arguments, letters, names, nullptr)) != -1;)
        if (!read_option(options, code, arguments[optind - 1]))
            return false;
    return true;
}

static bool read_operands(struct options *options, int count, char **operands)
{
    const char *command = command_names[options->command];
    if (!(IN(options->command) & IN_PROGRAMS)) {
        options->bundle = operands[0];
        return count == 1 || wrong_use("%s takes one bundle; see 'weft help'", command);
    }
    if (options->bundle && options->program_file)
        return wrong_use("the program comes from --bundle or from -f, not from both");
    if (options->name && !options->bundle && options->command != BUNDLE_BUILD)
        return wrong_use("--name picks a program of a bundle, so it needs --bundle FILE");
    bool has_program = options->program_file || options->bundle;
    if (!has_program && count == 0)
        return wrong_use("%s needs a program, as text or as -f FILE; see 'weft help'", command);
    options->program = has_program ? nullptr : operands[0];
    for (int i = !has_program; i < count; i++)
        if (!add_input(options, operands[i]))
            return false;
    return true;
}

#define LISTS_OF(options)                                                                          \
    {&(options)->inputs, &(options)->outputs, &(options)->pitches, &(options)->in_place}

bool options_parse(struct options *options, enum command command, int count, char **arguments)
{
    *options = (struct options){.command = command, .max_pixels = DEFAULT_MAX_PIXELS};
    struct bindings *lists[] = LISTS_OF(options);
    for (int i = 0; i < COUNT_OF(lists); i++) {
        lists[i]->items = allocate((size_t)count, sizeof(struct binding));
        if (!lists[i]->items)
            return false;
    }
    return read_options(options, count, arguments) &&
           (options->help || read_operands(options, count - optind, arguments + optind));
}

void options_release(struct options *options)
{
    struct bindings *lists[] = LISTS_OF(options);
    for (int i = 0; i < COUNT_OF(lists); i++) {
        for (int item = 0; item < lists[i]->count; item++)
            free(lists[i]->items[item].name);
        free(lists[i]->items);
    }
}
