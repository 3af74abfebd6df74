/* Devices, and the streams that calls share. A stream is never destroyed: the CUstream beneath it
 * belongs to a framework, which may have destroyed that first. */
#include <pthread.h>

#include "core.h"

enum { PER_THREAD_STREAM = 2 };

struct identity {
    long gpu;
    bool wraps;
    void *handle;
    int threads;
    pthread_t thread; /* for cudaStreamPerThread, which is another stream on each */
};

struct pooled {
    struct pooled *next;
    struct identity identity;
    weft_stream *stream;
    bool taken;
};

static struct pooled *pool;
static int thread_limit;

int stream_threads(void)
{
    return thread_limit;
}

static bool same_identity(const struct identity *a, const struct identity *b)
{
    return a->gpu == b->gpu && a->wraps == b->wraps && a->handle == b->handle &&
           a->threads == b->threads && a->thread == b->thread;
}

static weft_stream *stream_open(const struct identity *identity)
{
    struct pooled *pooled = PyMem_Malloc(sizeof *pooled);
    if (!pooled)
        return (weft_stream *)PyErr_NoMemory();
    weft_error error;
    weft_stream *stream;
    weft_device device = device_at(identity->gpu);
    weft_stream_options options = {.threads = identity->threads, .device = &device};
    PyThreadState *thread = PyEval_SaveThread();
    weft_status status = identity->wraps
                             ? weft_stream_wrap(&stream, identity->handle, &options, &error)
                             : weft_stream_create(&stream, device, &options, &error);
    PyEval_RestoreThread(thread);
    if (status) {
        PyMem_Free(pooled);
        return (weft_stream *)raise_status(status, error.message);
    }
    *pooled = (struct pooled){pool, *identity, stream, .taken = true};
    pool = pooled;
    return stream;
}

weft_stream *stream_take(long gpu, void *const *handle)
{
    struct identity identity = {gpu, handle != nullptr, handle ? *handle : nullptr,
                                gpu == ON_HOST ? thread_limit : 0};
    if ((uintptr_t)identity.handle == PER_THREAD_STREAM)
        identity.thread = pthread_self();
    for (struct pooled *each = pool; each; each = each->next)
        if (!each->taken && same_identity(&each->identity, &identity)) {
            each->taken = true;
            return each->stream;
        }
    return stream_open(&identity);
}

void stream_give_back(weft_stream *stream)
{
    for (struct pooled *each = pool; each; each = each->next)
        if (each->stream == stream)
            each->taken = false;
}

static PyObject *set_threads(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    return PyArg_ParseTuple(arguments, "i", &thread_limit) ? Py_NewRef(Py_None) : nullptr;
}

static PyObject *trim(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing))
{
    for (struct pooled *each = pool; each; each = each->next)
        if (!each->taken && !each->identity.wraps)
            weft_stream_trim(each->stream);
    return Py_NewRef(Py_None);
}

static PyObject *counters(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing))
{
    int64_t totals[5] = {};
    for (struct pooled *each = pool; each; each = each->next) {
        weft_counters own = weft_stream_counters(each->stream);
        totals[0] += own.kernels_launched;
        totals[1] += own.kernels_compiled;
        totals[2] += own.kernels_loaded;
        totals[3] += own.plans_made;
        totals[4] += own.bytes_kept;
    }
    return integers_tuple(totals, sizeof totals / sizeof totals[0]);
}

static PyObject *gpu_named(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *name;
    if (!PyArg_ParseTuple(arguments, "s", &name))
        return nullptr;
    weft_error error;
    weft_device device;
    PyThreadState *thread = PyEval_SaveThread();
    weft_status status = weft_device_named(name, &device, &error);
    PyEval_RestoreThread(thread);
    return status ? raise_status(status, error.message) : PyLong_FromLong(gpu_of(device));
}

static PyObject *gpu_count(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing))
{
    int count = 0;
    PyThreadState *thread = PyEval_SaveThread();
    weft_gpu_count(&count, nullptr);
    PyEval_RestoreThread(thread);
    return PyLong_FromLong(count);
}

static PyObject *describe_device(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    long gpu;
    if (!PyArg_ParseTuple(arguments, "l", &gpu))
        return nullptr;
    weft_error error;
    weft_device_info info;
    PyThreadState *thread = PyEval_SaveThread();
    weft_status status = weft_device_describe(device_at(gpu), &info, &error);
    PyEval_RestoreThread(thread);
    if (status)
        return raise_status(status, error.message);
    return Py_BuildValue("snisz", info.name, (Py_ssize_t)info.memory, info.processors,
                         info.features, info.problem.status ? info.problem.message : nullptr);
}

PyMethodDef device_methods[] = {
    {"set_threads", set_threads, METH_VARARGS},
    {"trim", trim, METH_NOARGS},
    {"counters", counters, METH_NOARGS},
    {"gpu_named", gpu_named, METH_VARARGS},
    {"gpu_count", gpu_count, METH_NOARGS},
    {"describe_device", describe_device, METH_VARARGS},
    {nullptr},
};
