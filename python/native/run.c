#include "run.h"

#include <sys/mman.h>

#include "dlpack.h"

/* Less stays in the stream's workspace, which is quicker than a framework's allocator. */
enum { FRAMEWORK_SCRATCH_SIZE = 1 << 20 };
enum { HUGE_PAGE_SIZE = 2 << 20 };

/* The fields of weft._tracing.Prepared. */
enum field { PLAN, GPU, STREAM, ORDER, WHY_IT_WAITS, WAITS, DESTINATIONS, NEW_SCRATCH, ASSEMBLE };

struct run {
    PyObject *prepared;
    struct arguments *arguments;
    const weft_plan *plan;
    weft_stream *stream;
    int input_count, output_count;
    int *outputs;     /* the operand of each */
    weft_view *views; /* the inputs', then the outputs' */
    void *scratch;
    bool waits;
    weft_error error;
};

static PyObject *field(const struct run *run, enum field which)
{
    return PyTuple_GetItem(run->prepared, which);
}

static bool take_stream(struct run *run)
{
    long gpu = PyLong_AsLong(field(run, GPU));
    PyObject *source = field(run, STREAM);
    void *handle = nullptr;
    if (PyCapsule_CheckExact(source)) {
        if (!dlpack_current_stream(source, gpu, &handle))
            return false;
    } else if (source != Py_None) {
        PyObject *address = PyObject_CallNoArgs(source);
        handle = address ? PyLong_AsVoidPtr(address) : nullptr;
        Py_XDECREF(address);
        if (PyErr_Occurred())
            return false;
    }
    run->stream = stream_take(gpu, source == Py_None ? nullptr : &handle);
    return run->stream;
}

/* A graph's kernels read the plan's tables, and nothing tells when the graph is gone. */
static bool join_capture(const struct run *run)
{
    static PyObject *captured_plans;
    if (field(run, WHY_IT_WAITS) != Py_None)
        return PyErr_Format(PyExc_ValueError,
                            "this call cannot be captured in a CUDA graph, since %S",
                            field(run, WHY_IT_WAITS));
    if (!captured_plans)
        captured_plans = PySet_New(nullptr);
    return captured_plans && !PySet_Add(captured_plans, field(run, PLAN));
}

/* Takes the reference to the array. */
static struct operand *append_new(struct run *run, PyObject *array)
{
    struct operand *operand = array ? arguments_append(run->arguments) : nullptr;
    bool done = operand && operand_read(operand, array);
    Py_XDECREF(array);
    return done ? operand : nullptr;
}

/* Faults on small pages take longer than the work that fills them. NumPy asks the same. */
static void ask_for_huge_pages(const weft_view *view)
{
    size_t size = (size_t)weft_view_length(view) * weft_view_element_size(view);
    if (view->device.kind != WEFT_CPU || size < 2 * (size_t)HUGE_PAGE_SIZE)
        return;
    size_t skipped = -(uintptr_t)view->data % HUGE_PAGE_SIZE;
    madvise((char *)view->data + skipped, (size - skipped) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE,
            MADV_HUGEPAGE);
}

static bool choose_outputs(struct run *run)
{
    for (int i = 0; i < run->output_count; i++) {
        PyObject *destination = PyTuple_GetItem(field(run, DESTINATIONS), i);
        bool is_given = PyLong_CheckExact(destination);
        run->outputs[i] = is_given ? (int)PyLong_AsLong(destination) : run->arguments->count;
        if (is_given && run->arguments->operands[run->outputs[i]].read_only)
            return PyErr_Format(PyExc_ValueError, "out: the array is read-only");
        if (is_given)
            continue;
        const struct operand *made = append_new(run, PyObject_CallNoArgs(destination));
        if (!made)
            return false;
        ask_for_huge_pages(&made->view);
    }
    return true;
}

static bool choose_scratch(struct run *run, bool capturing)
{
    size_t size = weft_plan_scratch_size(run->plan);
    if (field(run, NEW_SCRATCH) == Py_None || size < (capturing ? 1 : FRAMEWORK_SCRATCH_SIZE))
        return true;
    struct operand *operand =
        append_new(run, PyObject_CallFunction(field(run, NEW_SCRATCH), "nO", (Py_ssize_t)size,
                                              capturing ? Py_True : Py_False));
    run->scratch = operand ? operand->view.data : nullptr;
    return operand;
}

static PyObject *objects_of(const struct run *run, const int *operands, int count)
{
    PyObject *objects = PyTuple_New(count);
    for (int i = 0; objects && i < count; i++)
        PyTuple_SetItem(objects, i,
                        Py_NewRef(run->arguments->operands[operands ? operands[i] : i].object));
    return objects;
}

static bool order_foreign_arrays(const struct run *run)
{
    if (field(run, ORDER) == Py_None)
        return true;
    PyObject *nothing = PyObject_CallFunction(field(run, ORDER), "NN",
                                              objects_of(run, nullptr, run->arguments->count),
                                              PyLong_FromVoidPtr(weft_stream_handle(run->stream)));
    Py_XDECREF(nothing);
    return nothing;
}

/* From here to `execute`, without the GIL. */

static bool needs_staging(const struct run *run, const struct operand *operand)
{
    return operand->view.device.kind != weft_stream_device(run->stream).kind &&
           operand->view.device.kind == WEFT_CPU;
}

static weft_status bind_array(struct run *run, struct operand *operand, weft_view *view)
{
    weft_status status = WEFT_OK;
    if (needs_staging(run, operand))
        status = weft_upload(&operand->staged, run->stream, &operand->view, &run->error);
    *view = operand->staged ? *weft_array_view(operand->staged) : operand->view;
    return status;
}

static bool has_packed_rows(const weft_view *image)
{
    int64_t packed = (int64_t)weft_view_element_size(image);
    for (int axis = image->rank - 1; axis > 0; packed *= image->shape[axis--])
        if (image->shape[axis] > 1 && image->strides[axis] != packed)
            return false;
    return true;
}

/* A batch takes only packed rows, so other images are copied. */
static weft_status bind_image(struct run *run, struct operand *image, weft_view *view)
{
    if (needs_staging(run, image) || has_packed_rows(&image->view))
        return bind_array(run, image, view);
    weft_status status = weft_array_like(&image->staged, run->stream, &image->view, &run->error);
    if (status)
        return status;
    *view = *weft_array_view(image->staged);
    return weft_transfer(run->stream, view, &image->view, &run->error);
}

static weft_status bind_batch(struct run *run, struct operand *operand, weft_view *view)
{
    weft_view *images = malloc((size_t)operand->image_count * sizeof *images);
    if (!images) {
        run->error = (weft_error){WEFT_NO_MEMORY, "out of host memory"};
        return WEFT_NO_MEMORY;
    }
    weft_status status = WEFT_OK;
    for (int i = 0; i < operand->image_count && !status; i++)
        status = bind_image(run, &operand->images[i], &images[i]);
    if (!status)
        status = weft_batch_create(&operand->batch, run->stream, images, operand->image_count,
                                   &run->error);
    if (!status)
        *view = *weft_batch_view(operand->batch);
    free(images);
    return status;
}

static weft_status bind_output(struct run *run, struct operand *operand, weft_view *view)
{
    weft_status status = WEFT_OK;
    if (needs_staging(run, operand))
        status = weft_array_like(&operand->staged, run->stream, &operand->view, &run->error);
    *view = operand->staged ? *weft_array_view(operand->staged) : operand->view;
    return status;
}

static weft_status execute(struct run *run)
{
    struct operand *operands = run->arguments->operands;
    weft_view *outputs = run->views + run->input_count;
    weft_status status = WEFT_OK;
    for (int i = 0; i < run->input_count && !status; i++)
        status = (operands[i].images ? bind_batch : bind_array)(run, &operands[i], &run->views[i]);
    for (int i = 0; i < run->output_count && !status; i++)
        status = bind_output(run, &operands[run->outputs[i]], &outputs[i]);
    if (!status)
        status = weft_plan_run(run->plan, run->stream, run->views, outputs, run->scratch,
                               weft_plan_scratch_size(run->plan), &run->error);
    for (int i = 0; i < run->output_count && !status; i++) {
        const struct operand *output = &operands[run->outputs[i]];
        if (output->staged)
            status = weft_download(output->staged, &output->view, &run->error);
    }
    return status || !run->waits ? status : weft_stream_wait(run->stream, &run->error);
}

static bool launch(struct run *run)
{
    bool capturing = field(run, STREAM) != Py_None && weft_stream_is_capturing(run->stream);
    if ((capturing && !join_capture(run)) || !choose_outputs(run) ||
        !choose_scratch(run, capturing) || !order_foreign_arrays(run))
        return false;
    PyThreadState *thread = PyEval_SaveThread();
    weft_status status = execute(run);
    PyEval_RestoreThread(thread);
    return !status || raise_status(status, run->error.message);
}

static PyObject *result_of(const struct run *run)
{
    for (int i = 0; i < run->output_count; i++)
        if (!operand_write_back(&run->arguments->operands[run->outputs[i]]))
            return nullptr;
    if (field(run, ASSEMBLE) == Py_None)
        return Py_NewRef(run->arguments->operands[run->outputs[0]].object);
    PyObject *arrays = objects_of(run, run->outputs, run->output_count);
    PyObject *result =
        arrays ? PyObject_CallFunctionObjArgs(field(run, ASSEMBLE), arrays, nullptr) : nullptr;
    Py_XDECREF(arrays);
    return result;
}

PyObject *run_prepared(PyObject *prepared, struct arguments *arguments, int input_count)
{
    struct run run = {.prepared = prepared, .arguments = arguments, .input_count = input_count};
    run.plan = PyCapsule_GetPointer(field(&run, PLAN), "weft_plan");
    if (!run.plan)
        return nullptr;
    run.waits = field(&run, WAITS) == Py_True;
    run.output_count = weft_plan_output_count(run.plan);
    run.outputs = PyMem_New(int, (size_t)run.output_count);
    run.views = PyMem_New(weft_view, (size_t)(input_count + run.output_count));
    bool has_room = (run.outputs && run.views) || PyErr_NoMemory();
    bool done = has_room && take_stream(&run) && launch(&run);
    stream_give_back(run.stream);
    PyObject *result = done ? result_of(&run) : nullptr;
    PyMem_Free(run.outputs);
    PyMem_Free(run.views);
    return result;
}
