/* weft run: finishes the outputs, saves those named by -o and prints the rest. */
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "format.h"
#include "host.h"
#include "json.h"
#include "problem.h"
#include "staging.h"

/* An output, or a part of one. Only a leaf, which has no parts, is an array. */
struct result {
    const char *name;
    weft_value value;
    char *path; /* NULL: printed */
    const struct format *format;
    struct result *parts;
    int part_count;

    struct result *next_leaf;
    FILE *file;
    weft_array *array;
    weft_view host; /* the array's own view on the CPU, else a download */
    void *download;
};

struct run {
    struct job *job;
    struct result *results, *first_leaf, **leaf_end;
    int leaf_count;
};

static struct result *result_for(const struct run *run, const struct binding *binding)
{
    int count = run->job->output_count;
    if (!binding->name && count > 1) {
        report(EXIT_WRONG_USE, "the program has %d outputs, so say which one to save: -o %s=%s",
               count, run->results[0].name, binding->text);
        return NULL;
    }
    if (!binding->name)
        return run->results;
    weft_spelling spelling = {.wrong = binding->name, .length = strlen(binding->name)};
    for (int i = 0; i < count; i++) {
        if (strcmp(binding->name, run->results[i].name) == 0)
            return &run->results[i];
        weft_spelling_offer(&spelling, run->results[i].name);
    }
    report_unknown("output", &spelling, "mark it in the program: out NAME = ...");
    return NULL;
}

static bool assign_paths(struct run *run)
{
    const struct options *options = run->job->options;
    for (int i = 0; i < options->output_count; i++) {
        struct result *result = result_for(run, &options->outputs[i]);
        if (!result)
            return false;
        if (result->path)
            return wrong_use("the output '%s' is given twice", result->name);
        result->path = formatted("%s", options->outputs[i].text);
        result->format = result->path ? format_of(result->path) : NULL;
        if (!result->format)
            return false;
    }
    return true;
}

static bool add_leaf(struct run *run, struct result *leaf, const weft_view *layout)
{
    *run->leaf_end = leaf;
    run->leaf_end = &leaf->next_leaf;
    run->leaf_count++;
    if (!leaf->path)
        return true;
    if (format_check(leaf->format, layout, leaf->path))
        leaf->file = staging_add(leaf->path);
    return leaf->file;
}

/* A value with parts is split, unless its file can hold it whole. Part p of a.npy is a.p.npy. */
static bool add_leaves(struct run *run, struct result *result)
{
    weft_description description;
    if (!succeeded(weft_describe(result->value, &description), weft_message(run->job->pipeline)))
        return false;
    if (description.part_count == 0 ||
        (result->path && format_has_type(result->format, description.layout.type)))
        return add_leaf(run, result, &description.layout);

    result->parts = allocate((size_t)description.part_count, sizeof *result->parts);
    if (!result->parts)
        return false;
    for (int i = 0; i < description.part_count; i++) {
        struct result *part = &result->parts[result->part_count++];
        part->name = weft_part_name(result->value, i);
        part->value = weft_part(result->value, part->name);
        part->format = result->format;
        if (result->path) {
            const char *extension = extension_of(result->path);
            part->path = formatted("%.*s.%s%s", (int)(extension - result->path), result->path,
                                   part->name, extension);
        }
        if ((result->path && !part->path) || !add_leaves(run, part))
            return false;
    }
    return true;
}

static bool finish_leaves(struct run *run)
{
    weft_output *outputs = allocate((size_t)run->leaf_count, sizeof *outputs);
    weft_array **arrays = allocate((size_t)run->leaf_count, sizeof(weft_array *));
    bool done = outputs && arrays;
    int count = 0;
    for (const struct result *leaf = run->first_leaf; done && leaf; leaf = leaf->next_leaf)
        outputs[count++].value = leaf->value;
    if (done) {
        weft_status status = weft_finish_all(outputs, count, arrays);
        done = succeeded(status, weft_message(run->job->pipeline));
    }
    count = 0;
    for (struct result *leaf = run->first_leaf; done && leaf; leaf = leaf->next_leaf)
        leaf->array = arrays[count++];
    free(outputs);
    free(arrays);
    weft_error error;
    return done && (weft_stream_wait(run->job->stream, &error) == WEFT_OK ||
                    work_failed("%s", error.message));
}

static bool fetch(struct result *leaf)
{
    weft_error error;
    if (!succeeded(weft_array_shorten(leaf->array, &error), error.message))
        return false;
    const weft_view *view = weft_array_view(leaf->array);
    if (view->device.kind == WEFT_CPU) {
        leaf->host = *view;
        return true;
    }
    if (!host_layout(&leaf->host, view->type, view->rank, view->shape) ||
        !host_allocate(&leaf->host))
        return false;
    leaf->download = leaf->host.data;
    return succeeded(weft_download(leaf->array, &leaf->host, &error), error.message);
}

static bool save_leaves(struct run *run)
{
    for (struct result *leaf = run->first_leaf; leaf; leaf = leaf->next_leaf)
        if (!fetch(leaf) ||
            (leaf->path && !format_write(leaf->format, &leaf->host, leaf->file, leaf->path)))
            return false;
    return staging_commit();
}

static void print_result(const struct result *result);

/* Leaves out those that were saved. */
static void print_object(const struct result *members, int count)
{
    const char *separator = "{";
    for (const struct result *member = members; member < members + count; member++) {
        if (member->path)
            continue;
        printf("%s\"%s\": ", separator, member->name);
        print_result(member);
        separator = ", ";
    }
    putchar('}');
}

static void print_result(const struct result *result)
{
    if (result->part_count > 0)
        print_object(result->parts, result->part_count);
    else
        json_print_array(&result->host);
}

static void print_unsaved(const struct run *run)
{
    int count = run->job->output_count;
    if (run->job->options->output_count == count)
        return;
    if (count == 1)
        print_result(run->results);
    else
        print_object(run->results, count);
    putchar('\n');
}

static void free_results(struct result *results, int count)
{
    for (int i = 0; i < count; i++) {
        free_results(results[i].parts, results[i].part_count);
        weft_array_destroy(results[i].array);
        free(results[i].download);
        free(results[i].path);
    }
    free(results);
}

bool run_job(struct job *job)
{
    struct run run = {job, allocate((size_t)job->output_count, sizeof *run.results)};
    if (!run.results)
        return false;
    run.leaf_end = &run.first_leaf;
    for (int i = 0; i < job->output_count; i++)
        run.results[i] = (struct result){job->outputs[i].name, job->outputs[i].value};
    bool done = assign_paths(&run);
    for (int i = 0; done && i < job->output_count; i++)
        done = add_leaves(&run, &run.results[i]);
    done = done && finish_leaves(&run) && save_leaves(&run);
    staging_discard();
    if (done)
        print_unsaved(&run);
    free_results(run.results, job->output_count);
    return done;
}
