/* The extension weft._core: what must be quick, or must touch the C library. The policy is in the
 * Python package, which alone calls it. Everything here needs the GIL unless it says otherwise. */
#ifndef WEFT_PYTHON_CORE_H
#define WEFT_PYTHON_CORE_H

/* Python 3.12's Py_RETURN_NONE takes no reference, which 3.11 needs, so it is not used here. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdlib.h>
#include <string.h>

#include "weft/weft.h"

/* In place of a GPU's index. */
enum { ON_HOST = -1 };

static inline weft_device device_at(long gpu)
{
    return gpu == ON_HOST ? (weft_device){WEFT_CPU, 0} : (weft_device){WEFT_CUDA, (int)gpu};
}

static inline int gpu_of(weft_device device)
{
    return device.kind == WEFT_CPU ? ON_HOST : device.index;
}

/* Raises the exception that goes with the status, and gives NULL. */
PyObject *raise_status(weft_status status, const char *message);

/* Reads a tuple of at most `most` integers. Their number, or -1 with an exception. */
int read_integers(PyObject *tuple, int64_t *integers, int most);
PyObject *integers_tuple(const int64_t *integers, int count);

/* An element is a weft_type, or from WEFT_RECORD upward a record that add_record was given. */
long element_of(const weft_view *view);
bool set_element(weft_view *view, long element);

/* A stream that no other thread has until it is given back. `handle` is the address of a CUstream
 * to queue on, or NULL for a stream of weft's own. */
weft_stream *stream_take(long gpu, void *const *handle);
void stream_give_back(weft_stream *stream);
/* The most threads that a run on the CPU uses; 0 for all. */
int stream_threads(void);

/* A new stream, which has the kernels of a bundle and compiles no other. */
weft_stream *bundle_stream(PyObject *capsule, long gpu);

extern PyMethodDef bundle_methods[], call_methods[], device_methods[], element_methods[],
    operand_methods[], pipeline_methods[], result_methods[], table_methods[];

#endif
