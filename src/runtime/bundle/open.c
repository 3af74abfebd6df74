/* Opening a bundle, and refusing one that this weft should not run. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "cuda/kernel_cache.h"
#include "runtime/bundle/format.h"
#include "runtime/bundle/recording.h"

const struct bundled_kernel *bundle_kernel(const weft_bundle *bundle, struct digest key)
{
    for (int i = 0; i < bundle->contents.kernel_count; i++)
        if (digest_equal(bundle->kernels[i].key, key))
            return &bundle->kernels[i];
    return nullptr;
}

static weft_status expect_kernel(const char *source, void *bundle, weft_error *error)
{
    return bundle_kernel(bundle, kernel_key(source))
               ? WEFT_OK
               : fail(error, WEFT_BAD_BUNDLE, "this weft makes other kernels for it");
}

/* Planning is quick, and proves now that no program will lack a kernel later. */
static weft_status check_complete(weft_bundle *bundle, weft_error *error)
{
    for (int i = 0; i < bundle->contents.program_count; i++) {
        const weft_bundle_program *program = &bundle->contents.programs[i];
        weft_error cause;
        weft_status status =
            program_visit_kernels(program, (struct kernel_visitor){expect_kernel, bundle}, &cause);
        if (status == WEFT_NO_MEMORY)
            return fail_no_memory(error);
        if (status)
            return fail(error, WEFT_BAD_BUNDLE, "cannot run its program '%.40s' (%.100s)",
                        program->name, cause.message);
    }
    return WEFT_OK;
}

/* `path` is NULL for a bundle in memory. */
static weft_status parse(weft_bundle *bundle, const char *path, bool with_kernels,
                         weft_error *error)
{
    struct field_reader rest;
    weft_error problem;
    weft_status status = format_read_programs(bundle, &rest, &problem);
    bool has_programs = !status;
    if (!status && with_kernels)
        status = format_read_kernels(bundle, &rest, &problem);
    if (!status && with_kernels)
        status = check_complete(bundle, &problem);
    if (status != WEFT_BAD_BUNDLE)
        return status ? fail(error, status, "%s", problem.message) : WEFT_OK;
    const char *subject = path ? path : "the bundle";
    if (has_programs)
        return fail(error, status, "%.150s %s; rebuild it with: weft bundle rebuild %s", subject,
                    problem.message, path ? path : "FILE");
    return fail(error, status,
                "%.250s %s; to rebuild it, give its programs to 'weft bundle build' again", subject,
                problem.message);
}

static weft_status make_bundle(weft_bundle **made, const void *bytes, size_t size, const char *path,
                               bool with_kernels, weft_error *error)
{
    weft_bundle *bundle = calloc(1, sizeof *bundle);
    if (!bundle)
        return fail_no_memory(error);
    bundle->contents.bytes = arena_copy(&bundle->arena, bytes, size, 1);
    bundle->contents.size = size;
    weft_status status =
        bundle->contents.bytes ? parse(bundle, path, with_kernels, error) : fail_no_memory(error);
    if (status)
        weft_bundle_destroy(bundle);
    else
        *made = bundle;
    return status;
}

weft_status weft_bundle_from_bytes(weft_bundle **bundle, const void *bytes, size_t size,
                                   weft_error *error)
{
    if (bundle)
        *bundle = nullptr;
    if (!bundle || !bytes)
        return fail(error, WEFT_INVALID, "%s is NULL", bundle ? "bytes" : "bundle");
    return make_bundle(bundle, bytes, size, nullptr, true, error);
}

/* False, with errno set, when it cannot. The caller frees `*bytes` in any case. */
static bool read_whole(FILE *file, char **bytes, size_t *size)
{
    for (size_t room = 1 << 16;; room *= 2) {
        char *larger = realloc(*bytes, room);
        if (!larger)
            return false;
        *bytes = larger;
        *size += fread(*bytes + *size, 1, room - *size, file);
        /* Whatever is no bundle need not be read to its end, if it has one. */
        if (*size < room || !format_starts(*bytes, *size))
            return !ferror(file);
    }
}

static weft_status open_file(weft_bundle **bundle, const char *path, bool with_kernels,
                             weft_error *error)
{
    if (bundle)
        *bundle = nullptr;
    if (!bundle || !path)
        return fail(error, WEFT_INVALID, "%s is NULL", bundle ? "path" : "bundle");
    char *bytes = nullptr;
    size_t size = 0;
    FILE *file = fopen(path, "rbe");
    // NOLINTBEGIN(clang-analyzer-unix.Errno): realloc and fread set it when they fail
    weft_status status = file && read_whole(file, &bytes, &size)
                             ? make_bundle(bundle, bytes, size, path, with_kernels, error)
                             : fail(error, errno == ENOMEM ? WEFT_NO_MEMORY : WEFT_BAD_BUNDLE,
                                    "cannot read %.400s: %s", path, strerror(errno));
    // NOLINTEND(clang-analyzer-unix.Errno)
    free(bytes);
    if (file)
        fclose(file);
    return status;
}

weft_status weft_bundle_open(weft_bundle **bundle, const char *path, weft_error *error)
{
    return open_file(bundle, path, true, error);
}

weft_status weft_bundle_open_programs(weft_bundle **bundle, const char *path, weft_error *error)
{
    return open_file(bundle, path, false, error);
}

void weft_bundle_destroy(weft_bundle *bundle)
{
    if (!bundle)
        return;
    arena_free(&bundle->arena);
    free(bundle);
}

const weft_bundle_contents *weft_bundle_describe(const weft_bundle *bundle)
{
    return bundle ? &bundle->contents : nullptr;
}

const weft_bundle_program *weft_bundle_find(const weft_bundle *bundle, const char *name)
{
    for (int i = 0; bundle && name && i < bundle->contents.program_count; i++)
        if (strcmp(bundle->contents.programs[i].name, name) == 0)
            return &bundle->contents.programs[i];
    return nullptr;
}
