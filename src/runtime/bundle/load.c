/* Putting a bundle's kernels on a GPU. */
#include "base/error.h"
#include "cuda/kernel_cache.h"
#include "runtime/blame.h"
#include "runtime/bundle/bundle.h"
#include "runtime/bundle/recording.h"
#include "runtime/cuda_stream.h"
#include "runtime/stream.h"

/* Code for sm_80 runs on sm_86 too, but on no earlier GPU and in no other major version. */
static bool runs_on(int architecture, const struct gpu *gpu)
{
    return architecture / 10 == gpu->architecture / 10 && architecture <= gpu->architecture;
}

/* The nearest that runs on the GPU. Every architecture has the same kernels. */
static weft_status choose_architecture(const weft_bundle *bundle, const struct gpu *gpu,
                                       int *architecture, weft_error *error)
{
    const struct bundled_kernel *best = nullptr;
    for (int i = 0; i < bundle->contents.kernel_count; i++) {
        const struct bundled_kernel *kernel = &bundle->kernels[i];
        if (runs_on(kernel->architecture, gpu) &&
            (!best || kernel->architecture > best->architecture))
            best = kernel;
    }
    *architecture = best ? best->architecture : 0;
    if (!best && bundle->contents.kernel_count)
        return fail(error, WEFT_NOT_IN_BUNDLE,
                    "the bundle is for %s, but cuda:%d is sm_%d; rebuild it with: weft bundle "
                    "rebuild FILE --arch %s,sm_%d",
                    bundle->contents.architectures, gpu->index, gpu->architecture,
                    bundle->contents.architectures, gpu->architecture);
    if (best && best->compiler / 1000 > gpu->driver_version / 1000)
        return fail(error, WEFT_NOT_IN_BUNDLE,
                    "the bundle was compiled by CUDA %d, but the driver is for CUDA %d; update the "
                    "driver, or set WEFT_NVRTC to that version's NVRTC and rebuild the bundle "
                    "with: weft bundle rebuild FILE",
                    best->compiler / 1000, gpu->driver_version / 1000);
    return WEFT_OK;
}

weft_device weft_bundle_device(const weft_bundle *bundle)
{
    int count = 0, architecture;
    if (bundle && bundle->kernels)
        gpu_count(&count, nullptr);
    for (int index = 0; index < count; index++) {
        struct gpu gpu;
        if (!gpu_describe(&gpu, index, nullptr) &&
            !choose_architecture(bundle, &gpu, &architecture, nullptr))
            return (weft_device){WEFT_CUDA, index};
    }
    return (weft_device){WEFT_CPU, 0};
}

static weft_status load_kernels(const weft_bundle *bundle, weft_stream *stream, weft_error *error)
{
    if (!bundle || !stream)
        return fail(error, WEFT_INVALID, "%s is NULL", bundle ? "stream" : "bundle");
    if (!bundle->kernels)
        return fail(error, WEFT_INVALID,
                    "only the bundle's programs were read: give them to weft_bundle_build");
    if (stream->device.kind != WEFT_CUDA)
        return WEFT_OK;
    const struct context *context = ((const struct cuda_stream *)stream->queue)->queue.context;
    int architecture;
    weft_status status = choose_architecture(bundle, &context->gpu, &architecture, error);
    for (int i = 0; i < bundle->contents.kernel_count && !status; i++) {
        const struct bundled_kernel *kernel = &bundle->kernels[i];
        if (kernel->architecture == architecture)
            status = kernel_cache_add(context, kernel->key, kernel->cubin, error);
    }
    return status;
}

weft_status weft_bundle_load(const weft_bundle *bundle, weft_stream *stream,
                             const weft_bundle_load_options *options, weft_error *error)
{
    weft_status status = load_kernels(bundle, stream, error);
    if (!status && stream->device.kind == WEFT_CUDA)
        ((struct cuda_stream *)stream->queue)->may_compile = options && options->compile_missing;
    return status;
}

weft_status weft_bundle_prepare(const weft_bundle *bundle, const char *name, weft_stream *stream,
                                weft_plan **plan, weft_error *error)
{
    if (plan)
        *plan = nullptr;
    if (!plan || !name)
        return fail(error, WEFT_INVALID, "%s is NULL", plan ? "name" : "plan");
    weft_status status = load_kernels(bundle, stream, error);
    if (status)
        return status;
    const weft_bundle_program *program = weft_bundle_find(bundle, name);
    if (!program)
        return fail(error, WEFT_INVALID, "the bundle has no program named '%.100s'", name);
    return blame_port(program_prepare(program, stream, plan, error), "program", name, 0, error);
}
