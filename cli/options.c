#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "problem.h"

enum { DEVICE = 256, THREADS, MAX_PIXELS, JSON, SOURCE, INSTRUCTIONS };
enum { MOST_THREADS = 1024 };
static const int64_t DEFAULT_MAX_PIXELS = INT64_C(1) << 31;

static const struct option long_options[] = {
    {"file", required_argument, NULL, 'f'},
    {"output", required_argument, NULL, 'o'},
    {"device", required_argument, NULL, DEVICE},
    {"threads", required_argument, NULL, THREADS},
    {"max-pixels", required_argument, NULL, MAX_PIXELS},
    {"json", no_argument, NULL, JSON},
    {"source", no_argument, NULL, SOURCE},
    {"instructions", no_argument, NULL, INSTRUCTIONS},
    {"help", no_argument, NULL, 'h'},
    {0},
};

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

static bool read_count(const char *option, const char *text, int64_t most, int64_t *count)
{
    const char *rest = text;
    if (take_count(&rest, count) && !*rest && *count >= 1 && *count <= most)
        return true;
    return wrong_use("%s takes a whole number from 1 to %lld, not '%s'", option, (long long)most,
                     text);
}

static bool add_binding(struct binding *bindings, int *count, const char *what, const char *text)
{
    int length = 0;
    while (isalpha((unsigned char)text[length]) || text[length] == '_' ||
           (length > 0 && isdigit((unsigned char)text[length])))
        length++;
    struct binding *added = &bindings[(*count)++];
    added->text = text;
    if (length > 0 && text[length] == '=') {
        added->text += length + 1;
        added->name = formatted("%.*s", length, text);
        if (!added->name)
            return false;
    }
    if (!*added->text)
        return wrong_use("the %s '%s' names no file", what, text);
    for (const struct binding *earlier = bindings; earlier < added; earlier++) {
        if (!earlier->name && !added->name)
            return wrong_use("only one %s may be unnamed, but '%s' and '%s' are; write NAME=%s",
                             what, earlier->text, added->text, added->text);
        if (earlier->name && added->name && strcmp(earlier->name, added->name) == 0)
            return wrong_use("the %s '%s' is given twice", what, added->name);
    }
    return true;
}

static bool belongs_to(const char *command, const char *owner, const char *option)
{
    return strcmp(command, owner) == 0 ||
           wrong_use("%s is an option of 'weft %s', not of 'weft %s'", option, owner, command);
}

static void report_wrong_option(const char *argument)
{
    if (optopt > 0 && optopt < DEVICE && optopt != 'h') {
        report(EXIT_WRONG_USE, "unknown option '-%c'; a program that starts with '-' goes after --",
               optopt);
    } else if (optopt) {
        report(EXIT_WRONG_USE, "'%s': this option takes no value", argument);
    } else {
        const char *name = argument + strspn(argument, "-");
        weft_spelling spelling = {.wrong = name, .length = strcspn(name, "=")};
        for (const struct option *each = long_options; each->name; each++)
            weft_spelling_offer(&spelling, each->name);
        report_unknown("option", &spelling, "'weft help' lists the options");
    }
}

static bool read_option(struct options *options, int code, const char *command, const char *last)
{
    switch (code) {
    case 'f':
        if (options->program_file)
            return wrong_use("-f is given twice");
        options->program_file = optarg;
        return true;
    case 'o':
        return belongs_to(command, "run", "-o") &&
               add_binding(options->outputs, &options->output_count, "output", optarg);
    case 'h':
        options->help = true;
        return true;
    case DEVICE:
        options->device = optarg;
        return true;
    case THREADS:
        return read_count("--threads", optarg, MOST_THREADS, &options->threads);
    case MAX_PIXELS:
        return read_count("--max-pixels", optarg, INT64_MAX, &options->max_pixels);
    case JSON:
        options->json = true;
        return belongs_to(command, "bench", "--json");
    case SOURCE:
        options->source = true;
        return belongs_to(command, "explain", "--source");
    case INSTRUCTIONS:
        options->instructions = true;
        return belongs_to(command, "explain", "--instructions");
    case ':':
        return wrong_use("%s needs a value", last);
    default:
        report_wrong_option(last);
        return false;
    }
}

bool options_parse(struct options *options, int count, char **arguments)
{
    *options = (struct options){.device = "auto", .max_pixels = DEFAULT_MAX_PIXELS};
    options->inputs = allocate((size_t)count, sizeof *options->inputs);
    options->outputs = allocate((size_t)count, sizeof *options->outputs);
    if (!options->inputs || !options->outputs)
        return false;
    for (int code; (code = getopt_long(count, arguments, ":f:o:h", long_options, NULL)) != -1;)
        if (!read_option(options, code, arguments[0], arguments[optind - 1]))
            return false;
    if (options->help)
        return true;
    if (!options->program_file && optind == count)
        return wrong_use("%s needs a program, as text or as -f FILE; see 'weft help'",
                         arguments[0]);
    if (!options->program_file)
        options->program = arguments[optind++];
    for (; optind < count; optind++)
        if (!add_binding(options->inputs, &options->input_count, "input", arguments[optind]))
            return false;
    return true;
}

void options_release(struct options *options)
{
    for (int i = 0; i < options->input_count; i++)
        free(options->inputs[i].name);
    for (int i = 0; i < options->output_count; i++)
        free(options->outputs[i].name);
    free(options->inputs);
    free(options->outputs);
}
