/* One call, from its arguments to its status. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/arguments.h"
#include "core/streams.h"

/* NPP's codes say little, so the variable WEFT_NPP_LOG asks for weft's message. */
static NppStatus reported(const struct npp_call *call, weft_status status, const char *message)
{
    if (status && secure_getenv("WEFT_NPP_LOG"))
        fprintf(stderr, "%s: %s\n", call->function->name, message);
    switch (status) {
    case WEFT_OK:
        return NPP_SUCCESS;
    case WEFT_INVALID:
        return NPP_BAD_ARGUMENT_ERROR;
    case WEFT_OVER_LIMIT:
        return NPP_SIZE_ERROR;
    case WEFT_NO_MEMORY:
        return NPP_MEMORY_ALLOCATION_ERR;
    default:
        return NPP_CUDA_KERNEL_EXECUTION_ERROR;
    }
}

NppStatus npp_fail(struct npp_call *call, NppStatus status)
{
    if (!call->status)
        call->status = status;
    return call->status;
}

weft_arithmetic_options npp_arithmetic_options(const struct npp_call *call)
{
    return (weft_arithmetic_options){
        .type = npp_output_type(call, 0), .scale = call->scale, .rounding = call->rounding};
}

/* A GPU refuses the host's memory by itself, but the CPU would fault on a GPU's. */
static weft_device device_for(const struct npp_call *call, const struct npp_storage *storage)
{
    weft_device device = {};
    for (int i = 0; i < storage->array_count; i++)
        for (int plane = 0; plane < storage->arrays[i].word->planes && !device.kind; plane++)
            device = weft_device_of(storage->arrays[i].data[plane]);
    for (int i = 0; i < call->constant_count && !device.kind; i++)
        if (call->constants[i]->word->device)
            device = weft_device_of(call->constants[i]->data);
    return device;
}

static void log_stages(const struct npp_call *call, const weft_output *outputs)
{
    const char *log = secure_getenv("WEFT_NPP_LOG");
    char *text;
    if (!log || strcmp(log, "stages") != 0 ||
        weft_explain(outputs, call->store_count, nullptr, &text))
        return;
    fprintf(stderr, "%s: %s", call->function->name, text);
    free(text);
}

static NppStatus finish(struct npp_call *call)
{
    weft_output outputs[NPP_MAX_STORES];
    for (int i = 0; i < call->store_count; i++)
        outputs[i] = (weft_output){call->stores[i].value, &call->stores[i].view};
    weft_status status = weft_pipeline_status(call->pipeline);
    if (!status && call->store_count) {
        log_stages(call, outputs);
        status = weft_finish_all(outputs, call->store_count, nullptr);
    }
    return reported(call, status, weft_message(call->pipeline));
}

NppStatus npp_run(const struct npp_function *function, const void *const *arguments,
                  const NppStreamContext *context)
{
    struct npp_call call = {function, function->data};
    struct npp_storage storage;
    if (npp_read_arguments(&call, &storage, arguments))
        return call.status;
    if (!call.output_count)
        return function->adapter(&call);
    weft_error error;
    call.device = device_for(&call, &storage);
    weft_status status =
        npp_pipeline(call.device, context ? context->hStream : nullptr, &call.pipeline, &error);
    if (status)
        return reported(&call, status, error.message);
    NppStatus adapted = function->adapter(&call);
    if (npp_fail(&call, adapted < 0 ? adapted : NPP_SUCCESS))
        return call.status;
    NppStatus finished = finish(&call);
    return finished ? finished : adapted;
}
