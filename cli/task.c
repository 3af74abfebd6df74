#include "task.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "input.h"
#include "problem.h"

/* Reads one byte beyond the limit at most, which is enough for the library to refuse it. */
static bool read_program_file(struct task *task, const char *path)
{
    bool is_piped = strcmp(path, "-") == 0;
    FILE *file = is_piped ? stdin : fopen(path, "rb");
    task->text = file ? allocate(WEFT_MAX_TEXT_SIZE + 2, 1) : nullptr;
    if (task->text)
        task->size = fread(task->text, 1, WEFT_MAX_TEXT_SIZE + 1, file);
    bool done = (file && !ferror(file)) || work_failed("cannot read %s: %s", path, strerror(errno));
    if (file && !is_piped)
        fclose(file);
    return done && task->text;
}

static bool keep_text(struct task *task, const char *text)
{
    task->text = formatted("%s", text);
    task->size = strlen(text);
    return task->text;
}

static const weft_bundle_program *open_bundled_program(struct task *task)
{
    const char *name = task->options->name;
    weft_error error;
    if (!succeeded(weft_bundle_open(&task->bundle, task->options->bundle, &error), error.message))
        return nullptr;
    const weft_bundle_contents *contents = weft_bundle_describe(task->bundle);
    if (!name && contents->program_count == 1)
        return contents->programs;
    const weft_bundle_program *program = weft_bundle_find(task->bundle, name);
    if (!name) {
        report(EXIT_WRONG_USE,
               "%s has %d programs, so pick one with --name NAME; 'weft bundle "
               "show' lists them",
               task->options->bundle, contents->program_count);
    } else if (!program) {
        weft_spelling spelling = {.wrong = name, .length = strlen(name)};
        for (int i = 0; i < contents->program_count; i++)
            weft_spelling_offer(&spelling, contents->programs[i].name);
        report_unknown("program", &spelling, "'weft bundle show' lists them");
    }
    return program;
}

static bool choose_device(struct task *task)
{
    const char *name = task->options->device ? task->options->device : "auto";
    if (task->bundle && strcmp(name, "auto") == 0) {
        task->device = weft_bundle_device(task->bundle);
        return true;
    }
    weft_error error;
    return succeeded(weft_device_named(name, &task->device, &error), error.message);
}

static bool read_input(struct task *task, const struct binding *binding)
{
    int index = task->input_count++;
    struct task_input *input = &task->inputs[index];
    *input = (struct task_input){binding->name, .varies = !binding->text};
    if (input->varies)
        return true;
    if (!input_read(&input->host, binding->text, task->options->max_pixels))
        return false;
    if (input->host.data || !task->runs)
        return true;
    if (!host_allocate(&input->host))
        return false;
    host_randomise(&input->host, (uint64_t)index);
    return true;
}

/* The order of the inputs may select code, so it must be the one that the bundle was built for. */
static void order_inputs(struct task *task, const weft_bundle_program *program)
{
    int placed = 0;
    for (int port = 0; port < program->input_count; port++)
        for (int i = placed; i < task->input_count; i++)
            if (names_equal(task->inputs[i].name, program->inputs[port].name)) {
                struct task_input input = task->inputs[i];
                task->inputs[i] = task->inputs[placed];
                task->inputs[placed++] = input;
            }
}

bool task_open(struct task *task, const struct options *options, const struct bindings *inputs)
{
    *task = (struct task){options,
                          .runs = options->command != EXPLAIN && options->command != BUNDLE_BUILD};
    const weft_bundle_program *bundled = nullptr;
    bool done;
    if (options->bundle) {
        bundled = open_bundled_program(task);
        done = bundled && keep_text(task, bundled->text);
    } else {
        done = options->program ? keep_text(task, options->program)
                                : read_program_file(task, options->program_file);
    }
    if (!done || (task->runs && !choose_device(task)))
        return false;
    task->inputs = allocate((size_t)inputs->count, sizeof *task->inputs);
    if (!task->inputs)
        return false;
    for (int i = 0; i < inputs->count; i++)
        if (!read_input(task, &inputs->items[i]))
            return false;
    if (bundled)
        order_inputs(task, bundled);
    return true;
}

void task_close(struct task *task)
{
    for (int i = 0; i < task->input_count; i++)
        free(task->inputs[i].host.data);
    free(task->inputs);
    free(task->text);
    weft_bundle_destroy(task->bundle);
}
