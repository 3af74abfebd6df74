#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "cuda/kernel_cache.h"
#include "runtime/blame.h"
#include "runtime/bundle/format.h"
#include "runtime/bundle/recording.h"

enum { MOST_ARCHITECTURES = 32 };

struct builder {
    weft_bundle draft;
    struct bundled_kernel *kernels; /* the draft's */
    struct nvrtc *compilers;        /* one an architecture */
    int architecture_count;
    char architectures[MOST_ARCHITECTURES * sizeof "sm_999"];
};

/* "sm_90" or "90" gives 90, and anything else 0. */
static int parse_architecture(const char *word, size_t length)
{
    const char *digits = strncasecmp(word, "sm_", 3) == 0 ? word + 3 : word;
    size_t count = strspn(digits, "0123456789");
    bool sound = digits + count == word + length && count >= 2 && count <= 3;
    return sound ? (int)strtol(digits, nullptr, 10) : 0;
}

static weft_status add_architecture(struct builder *builder, int architecture, weft_error *error)
{
    for (int i = 0; i < builder->architecture_count; i++)
        if (builder->compilers[i].architecture == architecture)
            return WEFT_OK;
    if (builder->architecture_count == MOST_ARCHITECTURES)
        return fail(error, WEFT_OVER_LIMIT, "a bundle is for at most %d architectures",
                    MOST_ARCHITECTURES);
    weft_error reason;
    struct nvrtc *compiler = &builder->compilers[builder->architecture_count++];
    if (nvrtc_find(compiler, NVRTC_NEWEST_DRIVER, architecture, &reason))
        return fail(error, WEFT_NO_COMPILER,
                    "no NVRTC to compile for sm_%d: install one, or set WEFT_NVRTC to the "
                    "library's path (%s)",
                    architecture, reason.message);
    size_t used = strlen(builder->architectures);
    snprintf(builder->architectures + used, sizeof builder->architectures - used, "%ssm_%d",
             used ? "," : "", architecture);
    return WEFT_OK;
}

static weft_status find_compilers(struct builder *builder, const char *list, weft_error *error)
{
    static const char separators[] = ",; ";
    builder->compilers =
        arena_allocate(&builder->draft.arena, MOST_ARCHITECTURES, sizeof *builder->compilers);
    if (!builder->compilers)
        return fail_no_memory(error);
    const char *word = list + strspn(list, separators);
    weft_status status;
    do {
        size_t length = strcspn(word, separators);
        int architecture = parse_architecture(word, length);
        if (!architecture)
            return fail(error, WEFT_INVALID,
                        "architectures: expected a list such as sm_80,sm_90, got '%.100s'", list);
        status = add_architecture(builder, architecture, error);
        word += length + strspn(word + length, separators);
    } while (*word && !status);
    return status;
}

static weft_status add_kernel(const char *source, void *context, weft_error *error)
{
    struct builder *builder = context;
    weft_bundle *draft = &builder->draft;
    struct digest key = kernel_key(source);
    if (bundle_kernel(draft, key))
        return WEFT_OK;
    size_t count = (size_t)draft->contents.kernel_count + (size_t)builder->architecture_count;
    struct bundled_kernel *kernels = reallocarray(builder->kernels, count, sizeof *kernels);
    if (!kernels)
        return fail_no_memory(error);
    draft->kernels = builder->kernels = kernels;
    for (int i = 0; i < builder->architecture_count; i++) {
        const struct nvrtc *compiler = &builder->compilers[i];
        struct cubin cubin;
        weft_status status = kernel_cache_cubin(compiler, source, &cubin, error);
        if (status)
            return status;
        const void *kept = arena_copy(&draft->arena, cubin.bytes, cubin.size, 1);
        free(cubin.bytes);
        if (!kept)
            return fail_no_memory(error);
        kernels[draft->contents.kernel_count++] = (struct bundled_kernel){
            key, compiler->architecture, compiler->version, kept, cubin.size};
    }
    return WEFT_OK;
}

static weft_status add_program(struct builder *builder, const weft_bundle_program *program,
                               weft_error *error)
{
    if (!program->name || !*program->name || !program->text)
        return fail(error, WEFT_INVALID, "expected a name and a text");
    if (program->input_count < 0 || (program->input_count && !program->inputs) ||
        program->output_count < 0 || (program->output_count && !program->outputs))
        return fail(error, WEFT_INVALID, "expected as many inputs and outputs as their counts say");
    if (weft_bundle_find(&builder->draft, program->name))
        return fail(error, WEFT_INVALID, "two programs have this name");
    builder->draft.contents.program_count++;
    return program_visit_kernels(program, (struct kernel_visitor){add_kernel, builder}, error);
}

weft_status weft_bundle_build(weft_bundle **bundle, const weft_bundle_program *programs, int count,
                              const char *architectures, weft_error *error)
{
    if (bundle)
        *bundle = nullptr;
    if (!bundle || !programs || count < 1 || !architectures)
        return fail(error, WEFT_INVALID,
                    "building needs a place for the bundle, programs and architectures");
    struct builder builder = {.draft.contents.programs = programs};
    builder.draft.contents.architectures = builder.architectures;
    weft_status status = find_compilers(&builder, architectures, error);
    for (int i = 0; i < count && !status; i++)
        status = blame_port(add_program(&builder, &programs[i], error), "program", programs[i].name,
                            i, error);
    char *bytes = nullptr;
    size_t size = 0;
    if (!status)
        status = format_write(&builder.draft, &bytes, &size, error);
    if (!status)
        status = weft_bundle_from_bytes(bundle, bytes, size, error);
    free(bytes);
    free(builder.kernels);
    arena_free(&builder.draft.arena);
    return status;
}
