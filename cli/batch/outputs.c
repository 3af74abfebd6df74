#include "batch/outputs.h"

#include <stdlib.h>
#include <string.h>

#include "format.h"
#include "problem.h"

static const char NAME[] = "{name}", EXTENSION[] = "{ext}", FOLDER[] = "{folder}";

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* A folder's own name may have braces in it. */
static const char *first_placeholder(const char *pattern)
{
    const char *at = strchr(pattern, '{');
    while (at && !starts_with(at, NAME) && !starts_with(at, EXTENSION) && !starts_with(at, FOLDER))
        at = strchr(at + 1, '{');
    return at;
}

static bool names_a_folder(const char *pattern)
{
    if (strstr(pattern, NAME))
        return false;
    return pattern[strlen(pattern) - 1] == '/' || is_folder(pattern) ||
           (!*extension_of(pattern) && !strchr(file_name_of(pattern), '{'));
}

static bool check_pattern(const char *pattern)
{
    if (names_a_folder(pattern))
        return true;
    if (!strstr(pattern, NAME))
        return wrong_use("-o %s would be one file for every input; give a folder, as in out/, or a "
                         "pattern with {name}, as in 'out/{name}.png'",
                         pattern);
    return strcmp(extension_of(pattern), ".{ext}") == 0 || format_of(pattern);
}

static void write_filled(FILE *out, const char *pattern, const struct batch_file *file)
{
    const char *name = file_name_of(file->path), *extension = extension_of(name);
    for (const char *at; (at = first_placeholder(pattern)); pattern = strchr(at, '}') + 1) {
        fwrite(pattern, 1, (size_t)(at - pattern), out);
        if (starts_with(at, NAME))
            fwrite(name, 1, (size_t)(extension - name), out);
        else if (starts_with(at, EXTENSION))
            fputs(extension + (*extension == '.'), out);
        else if (name == file->path)
            fputc('.', out);
        else
            fwrite(file->path, 1, (size_t)(name - 1 - file->path), out);
    }
    fputs(pattern, out);
}

/* A file's subfolders go before the first part of the pattern that has a placeholder. */
static void write_path(FILE *out, const char *pattern, const struct batch_file *file)
{
    const char *name = file_name_of(file->path), *first = first_placeholder(pattern);
    const char *subfolders = strstr(pattern, FOLDER) ? name : file->below;
    if (names_a_folder(pattern)) {
        write_filled(out, pattern, file);
        fprintf(out, "%s%s", pattern[strlen(pattern) - 1] == '/' ? "" : "/", subfolders);
        return;
    }
    const char *slash = memrchr(pattern, '/', (size_t)(first - pattern));
    const char *rest = slash ? slash + 1 : pattern;
    fprintf(out, "%.*s%.*s", (int)(rest - pattern), pattern, (int)(name - subfolders), subfolders);
    write_filled(out, rest, file);
}

static char *path_for(const char *pattern, const struct batch_file *file)
{
    char *path = nullptr;
    size_t size;
    FILE *out = open_memstream(&path, &size);
    if (out)
        write_path(out, pattern, file);
    if (out && fclose(out) == 0 && path)
        return path;
    free(path);
    report(EXIT_WORK_FAILED, "out of memory");
    return nullptr;
}

bool outputs_name(struct bindings *paths, const struct options *options,
                  const struct batch_file *file)
{
    *paths = (struct bindings){allocate((size_t)options->outputs.count, sizeof *paths->items)};
    bool done = paths->items;
    for (; done && paths->count < options->outputs.count; paths->count++) {
        const struct binding *pattern = &options->outputs.items[paths->count];
        paths->items[paths->count] = (struct binding){pattern->name, path_for(pattern->text, file)};
        done = paths->items[paths->count].text;
    }
    return done;
}

void outputs_free(struct bindings *paths)
{
    for (int i = 0; i < paths->count; i++)
        free((char *)paths->items[i].text);
    free(paths->items);
}

struct staging staging_for(const struct options *options, const struct batch_file *file)
{
    return (struct staging){
        .policy = options->overwrite       ? REPLACE_EXISTING
                  : options->skip_existing ? KEEP_EXISTING
                                           : REFUSE_EXISTING,
        .replaceable_input = options->replace_inputs ? file->path : nullptr,
        .makes_folders = true,
    };
}

struct claim {
    char *target;
    const struct batch_file *file;
};

static int compare_claims(const void *first, const void *second)
{
    const struct claim *a = first, *b = second;
    int order = strcmp(a->target, b->target);
    return order ? order : (a->file > b->file) - (a->file < b->file);
}

static bool claims_are_distinct(struct claim *claims, size_t count)
{
    qsort(claims, count, sizeof *claims, compare_claims);
    for (size_t i = 1; i < count; i++) {
        const struct claim *a = &claims[i - 1], *b = &claims[i];
        if (strcmp(a->target, b->target) != 0)
            continue;
        if (a->file == b->file)
            return wrong_use("two outputs of %s would be saved as %s", a->file->path, a->target);
        return wrong_use("%s and %s would both be saved as %s; give each once, or tell them apart "
                         "with {ext} or {folder} in -o",
                         a->file->path, b->file->path, a->target);
    }
    return true;
}

/* A path that cannot be resolved, such as one that is too long, fails its own file alone. */
static bool claim_outputs(const struct options *options, struct batch_file *file,
                          struct claim *claims, size_t *count)
{
    struct staging staging = staging_for(options, file);
    struct bindings paths;
    bool done = outputs_name(&paths, options, file);
    file->skipped = paths.count > 0;
    for (int i = 0; done && i < paths.count; i++) {
        char *target = staging_resolve(paths.items[i].text);
        bool kept = false;
        if (target) {
            claims[(*count)++] = (struct claim){target, file};
            done = staging_allows(&staging, paths.items[i].text, target, &kept);
        }
        file->skipped &= kept;
    }
    outputs_free(&paths);
    return done;
}

bool outputs_check(const struct options *options, struct batch_files *files)
{
    if (options->overwrite && options->skip_existing)
        return wrong_use("--overwrite and --skip-existing exclude each other");
    for (int i = 0; i < options->outputs.count; i++)
        if (!check_pattern(options->outputs.items[i].text))
            return false;
    struct claim *claims = allocate(files->count * (size_t)options->outputs.count, sizeof *claims);
    size_t count = 0;
    bool done = claims;
    for (size_t i = 0; done && i < files->count; i++)
        done = staging_protect(files->items[i].path, true);
    for (size_t i = 0; done && i < files->count; i++)
        done =
            files->items[i].unreadable || claim_outputs(options, &files->items[i], claims, &count);
    done = done && claims_are_distinct(claims, count);
    for (size_t i = 0; i < count; i++)
        free(claims[i].target);
    free(claims);
    return done;
}
