#include "results.h"

#include <stdlib.h>
#include <string.h>

#include "format.h"
#include "host.h"
#include "json.h"
#include "problem.h"

/* An output, or a part of one. Only a leaf, which has no parts, is saved or printed. */
struct result {
    const char *name;
    char *path; /* NULL: printed */
    const struct format *format;
    FILE *file;
    struct result *parts;
    int part_count;
    weft_view host; /* the array's own view on the CPU, else `copy` */
    void *copy;
};

bool results_check_names(const struct job *job, const struct bindings *files)
{
    for (int i = 0; i < files->count; i++) {
        const struct binding *file = &files->items[i];
        int output = job_output_named(job, file->name, file->text);
        if (output < 0)
            return false;
        if (i > 0 && job->output_count == 1)
            return wrong_use("the output '%s' is given twice", job->outputs[output].name);
    }
    return true;
}

static bool assign_paths(const struct job *job, const struct bindings *files,
                         struct result *results)
{
    for (const struct binding *file = files->items; file < files->items + files->count; file++) {
        struct result *result = &results[job_output_named(job, file->name, file->text)];
        result->path = formatted("%s", file->text);
        result->format = result->path ? format_of(result->path) : nullptr;
        if (!result->format)
            return false;
    }
    return true;
}

/* A value with parts is split, unless its file can hold it whole. Part p of a.npy is a.p.npy. */
static bool open_files(struct result *result, weft_value value, struct staging *staging)
{
    weft_description description;
    if (!succeeded(weft_describe(value, &description), weft_message(value.pipeline)))
        return false;
    if (description.part_count == 0 ||
        (result->path && format_has_type(result->format, description.layout.type))) {
        if (result->path && format_check(result->format, &description.layout, result->path))
            result->file = staging_add(staging, result->path);
        return !result->path || result->file;
    }
    result->parts = allocate((size_t)description.part_count, sizeof *result->parts);
    if (!result->parts)
        return false;
    for (int i = 0; i < description.part_count; i++) {
        struct result *part = &result->parts[result->part_count++];
        part->name = weft_part_name(value, i);
        part->format = result->format;
        if (result->path) {
            const char *extension = extension_of(result->path);
            part->path = formatted("%.*s.%s%s", (int)(extension - result->path), result->path,
                                   part->name, extension);
        }
        if ((result->path && !part->path) ||
            !open_files(part, weft_part(value, part->name), staging))
            return false;
    }
    return true;
}

static bool make_copy(struct result *result, weft_type type, const weft_view *like)
{
    bool done =
        host_layout(&result->host, type, like->rank, like->shape) && host_allocate(&result->host);
    result->copy = result->host.data;
    return done;
}

/* On the host, so that the kernels are those of the program as written, which a bundle has. */
static bool split_complex(struct result *whole)
{
    weft_type type = component_type(whole->host.type);
    size_t size = weft_type_size(type), length = (size_t)weft_view_length(&whole->host);
    for (size_t side = 0; side < 2; side++) {
        struct result *part = &whole->parts[side];
        if (!make_copy(part, type, &whole->host))
            return false;
        for (size_t i = 0; i < length; i++)
            memcpy((char *)part->copy + i * size, (char *)whole->host.data + (2 * i + side) * size,
                   size);
    }
    return true;
}

static bool fetch(struct result *result, weft_array *array)
{
    weft_error error;
    if (!succeeded(weft_array_shorten(array, &error), error.message))
        return false;
    if (weft_array_part_count(array) > 0) {
        for (struct result *part = result->parts; part < result->parts + result->part_count; part++)
            if (!fetch(part, weft_array_part(array, part->name)))
                return false;
        return true;
    }
    const weft_view *view = weft_array_view(array);
    if (view->device.kind == WEFT_CPU)
        result->host = *view;
    else if (!make_copy(result, view->type, view) ||
             !succeeded(weft_download(array, &result->host, &error), error.message))
        return false;
    return result->part_count == 0 || split_complex(result);
}

static bool save(const struct result *result)
{
    for (int i = 0; i < result->part_count; i++)
        if (!save(&result->parts[i]))
            return false;
    return !result->file || format_write(result->format, &result->host, result->file, result->path);
}

static bool finish(struct job *job, weft_array **arrays)
{
    weft_status status = weft_finish_all(job->outputs, job->output_count, arrays);
    weft_error error;
    return succeeded(status, weft_message(job->pipeline)) &&
           (weft_stream_wait(job->stream, &error) == WEFT_OK || work_failed("%s", error.message));
}

static void print_result(const struct result *result, FILE *out);

/* Leaves out those that were saved. */
static void print_object(const struct result *members, int count, FILE *out)
{
    const char *separator = "{";
    for (const struct result *member = members; member < members + count; member++) {
        if (member->path)
            continue;
        fprintf(out, "%s\"%s\": ", separator, member->name);
        print_result(member, out);
        separator = ", ";
    }
    fputc('}', out);
}

static void print_result(const struct result *result, FILE *out)
{
    if (result->part_count > 0)
        print_object(result->parts, result->part_count, out);
    else
        json_print_array(&result->host, out);
}

static void free_results(struct result *results, int count)
{
    for (int i = 0; results && i < count; i++) {
        free_results(results[i].parts, results[i].part_count);
        free(results[i].copy);
        free(results[i].path);
    }
    free(results);
}

bool results_deliver(struct job *job, const struct bindings *files, struct staging *staging,
                     FILE *out, bool as_object)
{
    int count = job->output_count;
    struct result *results = allocate((size_t)count, sizeof *results);
    weft_array **arrays = allocate((size_t)count, sizeof(weft_array *));
    bool done = results && arrays && assign_paths(job, files, results);
    for (int i = 0; done && i < count; i++) {
        results[i].name = job->outputs[i].name;
        done = open_files(&results[i], job->outputs[i].value, staging);
    }
    done = done && finish(job, arrays);
    for (int i = 0; done && i < count; i++)
        done = fetch(&results[i], arrays[i]) && save(&results[i]);
    done = done && staging_commit(staging);
    staging_discard(staging);
    if (done && files->count < count && (as_object || count > 1))
        print_object(results, count, out);
    else if (done && files->count < count)
        print_result(results, out);
    for (int i = 0; arrays && i < count; i++)
        weft_array_destroy(arrays[i]);
    free(arrays);
    free_results(results, count);
    return done;
}
