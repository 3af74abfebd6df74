/* The weft command. docs/command.md is its manual. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "problem.h"
#include "results.h"

static bool run_job(struct job *job)
{
    const struct bindings *files = &job->task->options->outputs;
    struct staging staging = {REPLACE_EXISTING};
    if (!results_check_names(job, files) || !results_deliver(job, files, &staging, stdout, false))
        return false;
    if (files->count < job->output_count)
        putchar('\n');
    return true;
}

static bool explain_job(struct job *job)
{
    weft_explain_options options = {.instructions = job->task->options->instructions,
                                    .source = job->task->options->source};
    char *text = nullptr;
    weft_status status = weft_explain(job->outputs, job->output_count, &options, &text);
    if (!succeeded(status, weft_message(job->pipeline)))
        return false;
    fputs(text, stdout);
    free(text);
    return true;
}

static bool perform_job(const struct options *options)
{
    static bool (*const steps[])(struct job *) = {
        [RUN] = run_job, [EXPLAIN] = explain_job, [BENCH] = bench_job};
    struct task task;
    struct job job = {};
    bool done = task_open(&task, options, &options->inputs) &&
                job_open(&job, &task, (int)options->threads) && job_record(&job, nullptr) &&
                steps[options->command](&job);
    job_close(&job);
    task_close(&task);
    return done;
}

static void perform(enum command command, int count, char **arguments)
{
    static bool (*const actions[])(const struct options *) = {[RUN] = perform_job,
                                                              [BATCH] = run_batch,
                                                              [EXPLAIN] = perform_job,
                                                              [BENCH] = perform_job,
                                                              [BUNDLE_REBUILD] = rebuild_bundle,
                                                              [BUNDLE_SHOW] = show_bundle};
    if (!staging_start())
        return;
    if (command == BUNDLE_BUILD) {
        build_bundle(count, arguments);
        return;
    }
    struct options options;
    bool parsed = options_parse(&options, command, count, arguments);
    if (parsed && options.help)
        print_usage(stdout);
    else if (parsed)
        actions[command](&options);
    options_release(&options);
}

static bool is_help(const char *word)
{
    return strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

/* The commands from `first` to `last` end in `word`, or else COMMAND_COUNT. */
static enum command command_named(const char *word, enum command first, enum command last,
                                  weft_spelling *spelling)
{
    *spelling = (weft_spelling){.wrong = word, .length = strlen(word)};
    for (enum command command = first; command <= last; command++) {
        const char *space = strchr(command_names[command], ' ');
        const char *name = space ? space + 1 : command_names[command];
        if (strcmp(word, name) == 0)
            return command;
        weft_spelling_offer(spelling, name);
    }
    return COMMAND_COUNT;
}

static void dispatch_bundle(int count, char **arguments)
{
    weft_spelling spelling;
    const char *word = count > 0 ? arguments[0] : "";
    enum command command = command_named(word, BUNDLE_BUILD, BUNDLE_SHOW, &spelling);
    if (command != COMMAND_COUNT)
        perform(command, count, arguments);
    else if (is_help(word))
        print_usage(stdout);
    else if (count == 0)
        report(EXIT_WRONG_USE, "bundle needs build, rebuild or show; see 'weft help'");
    else
        report_unknown("bundle command", &spelling, "there are build, rebuild and show");
}

static void help_with(const char *topic)
{
    weft_spelling spelling;
    if (topic && (command_named(topic, RUN, BENCH, &spelling) != COMMAND_COUNT ||
                  strcmp(topic, "bundle") == 0 || strcmp(topic, "devices") == 0))
        print_usage(stdout);
    else
        print_help(topic);
}

static void dispatch(int count, char **arguments)
{
    static const char *const others[] = {"bundle", "help", "devices", "--version"};
    const char *word = arguments[0];
    weft_spelling spelling;
    enum command command = command_named(word, RUN, BENCH, &spelling);
    for (int i = 0; i < COUNT_OF(others); i++)
        weft_spelling_offer(&spelling, others[i]);
    bool help = is_help(word), devices = strcmp(word, "devices") == 0;
    if (command != COMMAND_COUNT)
        perform(command, count, arguments);
    else if (strcmp(word, "bundle") == 0)
        dispatch_bundle(count - 1, arguments + 1);
    else if (!help && !devices && strcmp(word, "--version") != 0)
        report_unknown("command", &spelling,
                       "start with run, batch, explain, bench, bundle, help or devices");
    else if (count > 1 + help)
        report(EXIT_WRONG_USE, "%s does not take '%s'", word, arguments[1 + help]);
    else if (help)
        help_with(arguments[1]);
    else if (devices)
        print_devices();
    else
        printf("weft %s\n", weft_version());
}

int main(int count, char **arguments)
{
    if (count < 2) {
        print_usage(stderr);
        return EXIT_WRONG_USE;
    }
    dispatch(count - 1, arguments + 1);
    if (fflush(stdout) != 0 || ferror(stdout))
        report(EXIT_WORK_FAILED, "cannot write to standard output: %s", strerror(errno));
    return (int)exit_status();
}
