/* weft bundle build, rebuild and show. */
#include <stdckdint.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "format.h"
#include "host.h"
#include "problem.h"
#include "staging.h"

/* One program of a build, and what its description points at. */
struct entry {
    struct options options;
    struct task task;
    struct job job;
    char *name;
    weft_port *inputs;
    weft_bundle_output *outputs; /* one for each of the job's */
};

struct build {
    struct entry *entries;
    weft_bundle_program *programs;
    int count;
};

static bool save_bundle(const weft_bundle_program *programs, int count, const char *architectures,
                        const char *path)
{
    struct staging staging = {REPLACE_EXISTING};
    FILE *file = staging_add(&staging, path);
    weft_bundle *bundle = nullptr;
    weft_error error;
    bool done =
        file && succeeded(weft_bundle_build(&bundle, programs, count, architectures, &error),
                          error.message);
    if (done)
        fwrite(weft_bundle_describe(bundle)->bytes, 1, weft_bundle_describe(bundle)->size, file);
    done = done && staging_commit(&staging);
    staging_discard(&staging);
    weft_bundle_destroy(bundle);
    return done;
}

/* Spreads a packed layout's rows to that many bytes apart. */
static bool set_pitch(weft_view *layout, const char *text)
{
    int64_t pitch;
    if (!read_count("pitch", text, INT64_MAX, &pitch))
        return false;
    const char *role = strchr(layout->axes, 'H');
    int axis = role ? (int)(role - layout->axes) : layout->rank == 4;
    if (layout->rank < 2 || (!role && (layout->axes[0] || layout->rank > 4)))
        return wrong_use("--pitch: %s has no rows", layout_text(layout));
    if (pitch < layout->strides[axis])
        return wrong_use("--pitch: a row of %s takes %lld bytes, more than %s", layout_text(layout),
                         (long long)layout->strides[axis], text);
    for (; axis >= 0; axis--) {
        layout->strides[axis] = pitch;
        if (ckd_mul(&pitch, pitch, layout->shape[axis]))
            return wrong_use("--pitch: %s is too large", text);
    }
    return true;
}

/* A name means an input if there is one, else an output. */
static bool apply_pitch(struct entry *entry, const struct binding *pitch)
{
    for (int i = 0; i < entry->task.input_count; i++)
        if (names_equal(pitch->name, entry->inputs[i].name))
            return set_pitch(&entry->inputs[i].layout, pitch->text);
    if (!pitch->name)
        return wrong_use("there is no unnamed input, so write --pitch NAME=%s", pitch->text);
    int output = job_output_named(&entry->job, pitch->name, pitch->text);
    weft_description description;
    if (output < 0 || weft_describe(entry->job.outputs[output].value, &description) ||
        !set_pitch(&description.layout, pitch->text))
        return false;
    memcpy(entry->outputs[output].strides, description.layout.strides,
           (size_t)description.layout.rank * sizeof(int64_t));
    return true;
}

static bool apply_in_place(struct entry *entry, const struct binding *pair)
{
    int output = job_output_named(&entry->job, pair->name, pair->text);
    if (output >= 0)
        entry->outputs[output].in_place_of = pair->text;
    return output >= 0;
}

static bool describe_ports(struct entry *entry)
{
    const struct options *options = &entry->options;
    entry->inputs = allocate((size_t)entry->task.input_count, sizeof *entry->inputs);
    entry->outputs = allocate((size_t)entry->job.output_count, sizeof *entry->outputs);
    bool done = entry->inputs && entry->outputs;
    for (int i = 0; done && i < entry->task.input_count; i++) {
        const struct task_input *input = &entry->task.inputs[i];
        entry->inputs[i].name = input->name;
        host_layout(&entry->inputs[i].layout, input->host.type, input->host.rank,
                    input->host.shape);
        done = staging_protect(options->inputs.items[i].text, false);
    }
    for (int i = 0; done && i < entry->job.output_count; i++)
        entry->outputs[i].name = entry->job.outputs[i].name;
    for (int i = 0; done && i < options->pitches.count; i++)
        done = apply_pitch(entry, &options->pitches.items[i]);
    for (int i = 0; done && i < options->in_place.count; i++)
        done = apply_in_place(entry, &options->in_place.items[i]);
    return done;
}

static bool is_taken(const struct build *build, const struct entry *entry, const char *name)
{
    for (const struct entry *other = build->entries; other < build->entries + build->count; other++)
        if (other != entry &&
            (names_equal(other->name, name) || names_equal(other->options.name, name)))
            return true;
    return false;
}

/* Without --name it is the file's, as "edges" for jobs/edges.weft, and then "edges-2". */
static char *name_for(const struct build *build, const struct entry *entry)
{
    const char *file = entry->options.program_file;
    if (entry->options.name)
        return formatted("%s", entry->options.name);
    const char *stem = file && strcmp(file, "-") != 0 ? file_name_of(file) : "program";
    int length = (int)(extension_of(stem) - stem);
    char *name = formatted("%.*s", length, stem);
    for (int number = 2; name && is_taken(build, entry, name); number++) {
        free(name);
        name = formatted("%.*s-%d", length, stem, number);
    }
    return name;
}

static bool describe_program(struct build *build, int index)
{
    struct entry *entry = &build->entries[index];
    const struct options *options = &entry->options;
    entry->name = name_for(build, entry);
    if (!entry->name || !task_open(&entry->task, options, &options->inputs) ||
        !job_open(&entry->job, &entry->task, 0) || !job_record(&entry->job, nullptr) ||
        !describe_ports(entry))
        return false;
    if (strlen(entry->task.text) != entry->task.size)
        return wrong_use("%s holds a zero byte, which a bundle cannot keep", options->program_file);
    build->programs[index] = (weft_bundle_program){entry->name,    entry->task.text,
                                                   entry->inputs,  entry->task.input_count,
                                                   entry->outputs, entry->job.output_count};
    return !options->program_file || staging_protect(options->program_file, false);
}

/* -o takes no name here, so the whole argument is the file. */
static bool take_path(const struct options *options, const char **path)
{
    const struct bindings *outputs = &options->outputs;
    if (outputs->count == 0)
        return true;
    if (*path || outputs->count > 1)
        return wrong_use("--output is given twice");
    const struct binding *output = outputs->items;
    *path = output->text - (output->name ? strlen(output->name) + 1 : 0);
    return true;
}

static bool build_entries(struct build *build)
{
    const char *architectures = nullptr, *path = nullptr;
    for (int i = 0; i < build->count; i++) {
        const struct options *options = &build->entries[i].options;
        if (options->help) {
            print_usage(stdout);
            return true;
        }
        if (architectures && options->architectures)
            return wrong_use("--arch is given twice");
        if (options->architectures)
            architectures = options->architectures;
        if (!take_path(options, &path))
            return false;
    }
    if (!architectures || !path)
        return wrong_use("bundle build needs %s", path ? "--arch, as in --arch sm_80,sm_90; "
                                                         "'weft devices' shows a GPU's"
                                                       : "-o FILE");
    for (int i = 0; i < build->count; i++)
        if (!describe_program(build, i))
            return false;
    return save_bundle(build->programs, build->count, architectures, path);
}

bool build_bundle(int count, char **arguments)
{
    struct build build = {allocate((size_t)count, sizeof *build.entries),
                          allocate((size_t)count, sizeof *build.programs)};
    bool done = build.entries && build.programs;
    for (int start = 0, end = 1; done && end <= count; end++) {
        if (end < count && strcmp(arguments[end], "--and") != 0)
            continue;
        done = options_parse(&build.entries[build.count++].options, BUNDLE_BUILD, end - start,
                             arguments + start);
        start = end;
    }
    done = done && build_entries(&build);
    for (int i = 0; i < build.count; i++) {
        struct entry *entry = &build.entries[i];
        job_close(&entry->job);
        task_close(&entry->task);
        options_release(&entry->options);
        free(entry->name);
        free(entry->inputs);
        free(entry->outputs);
    }
    free(build.entries);
    free(build.programs);
    return done;
}

static weft_bundle *open_programs(const char *path)
{
    weft_bundle *bundle;
    weft_error error;
    succeeded(weft_bundle_open_programs(&bundle, path, &error), error.message);
    return bundle;
}

bool rebuild_bundle(const struct options *options)
{
    const char *path = nullptr;
    weft_bundle *old = take_path(options, &path) ? open_programs(options->bundle) : nullptr;
    if (!old)
        return false;
    const weft_bundle_contents *contents = weft_bundle_describe(old);
    bool done =
        save_bundle(contents->programs, contents->program_count,
                    options->architectures ? options->architectures : contents->architectures,
                    path ? path : options->bundle);
    weft_bundle_destroy(old);
    return done;
}

static void print_strides(const int64_t *strides)
{
    for (int axis = 0; axis < WEFT_MAX_RANK && strides[axis]; axis++)
        printf("%s %lld", axis ? "" : ", strides", (long long)strides[axis]);
}

static void print_program(const weft_bundle_program *program)
{
    printf("\nprogram %s\n", program->name);
    for (int i = 0; i < program->input_count; i++) {
        const weft_port *input = &program->inputs[i];
        printf("  input %s: %s", input->name ? input->name : "(unnamed)",
               layout_text(&input->layout));
        print_strides(input->layout.strides);
        printf("%s%s\n", input->layout.axes[0] ? ", axes " : "", input->layout.axes);
    }
    for (int i = 0; i < program->output_count; i++) {
        const weft_bundle_output *output = &program->outputs[i];
        printf("  output %s", output->name);
        print_strides(output->strides);
        if (output->in_place_of)
            printf(", in place of %s", output->in_place_of);
        if (output->overlaps)
            printf(", overlaps %s", output->overlaps);
        putchar('\n');
    }
    for (const char *line = program->text; *line; line += strspn(line, "\r\n")) {
        int length = (int)strcspn(line, "\r\n");
        printf("    %.*s\n", length, line);
        line += length;
    }
}

bool show_bundle(const struct options *options)
{
    weft_bundle *bundle = open_programs(options->bundle);
    if (!bundle)
        return false;
    const weft_bundle_contents *contents = weft_bundle_describe(bundle);
    printf("architectures %s\n", contents->architectures);
    for (int i = 0; i < contents->program_count; i++)
        print_program(&contents->programs[i]);
    weft_bundle_destroy(bundle);
    fflush(stdout);
    weft_error error;
    if (!succeeded(weft_bundle_open(&bundle, options->bundle, &error), error.message))
        return false;
    contents = weft_bundle_describe(bundle);
    printf("\nkernels %d, bytes %zu, usable by weft %s\n", contents->kernel_count, contents->size,
           weft_version());
    weft_bundle_destroy(bundle);
    return true;
}
