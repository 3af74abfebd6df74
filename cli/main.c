/* The weft command. docs/command.md is its manual. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "problem.h"

static bool explain_job(struct job *job)
{
    weft_explain_options options = {.instructions = job->options->instructions,
                                    .source = job->options->source};
    char *text = NULL;
    weft_status status = weft_explain(job->outputs, job->output_count, &options, &text);
    if (!succeeded(status, weft_message(job->pipeline)))
        return false;
    fputs(text, stdout);
    free(text);
    return true;
}

static const struct job_command {
    const char *name;
    enum job_needs needs;
    bool (*perform)(struct job *job);
} job_commands[] = {
    {"run", NEEDS_DATA, run_job},
    {"explain", NEEDS_LAYOUTS, explain_job},
    {"bench", NEEDS_OWN_ARRAYS, bench_job},
};

static const struct job_command *job_command_named(const char *name)
{
    for (int i = 0; i < COUNT_OF(job_commands); i++)
        if (strcmp(name, job_commands[i].name) == 0)
            return &job_commands[i];
    return NULL;
}

static void perform_job(const struct job_command *command, int count, char **arguments)
{
    struct options options;
    bool parsed = options_parse(&options, count, arguments);
    if (parsed && options.help) {
        print_usage(stdout);
    } else if (parsed) {
        struct job job;
        if (job_open(&job, &options, command->needs))
            command->perform(&job);
        job_close(&job);
    }
    options_release(&options);
}

static void report_unknown_command(const char *name)
{
    static const char *const others[] = {"help", "devices", "--version"};
    weft_spelling spelling = {.wrong = name, .length = strlen(name)};
    for (int i = 0; i < COUNT_OF(job_commands); i++)
        weft_spelling_offer(&spelling, job_commands[i].name);
    for (int i = 0; i < COUNT_OF(others); i++)
        weft_spelling_offer(&spelling, others[i]);
    report_unknown("command", &spelling, "start with run, explain, bench, help or devices");
}

static void dispatch(int count, char **arguments)
{
    const char *name = arguments[0];
    const struct job_command *command = job_command_named(name);
    bool help = strcmp(name, "help") == 0 || strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0;
    bool devices = strcmp(name, "devices") == 0;
    if (command)
        perform_job(command, count, arguments);
    else if (!help && !devices && strcmp(name, "--version") != 0)
        report_unknown_command(name);
    else if (count > 1 + help)
        report(EXIT_WRONG_USE, "%s does not take '%s'", name, arguments[1 + help]);
    else if (help && count > 1 &&
             (job_command_named(arguments[1]) || strcmp(arguments[1], "devices") == 0))
        print_usage(stdout);
    else if (help)
        print_help(arguments[1]);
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
