/* Python holds a pipeline in a capsule, and a weft_value as its bytes. */
#ifndef WEFT_PYTHON_PIPELINE_H
#define WEFT_PYTHON_PIPELINE_H

#include "core.h"

struct pipeline {
    weft_pipeline *pipeline;
    weft_stream *stream; /* or NULL */
    bool owns_stream;
    PyObject *kept; /* what the pipeline borrows */
};

/* Converters for PyArg_ParseTuple: to a struct pipeline *, and to a step's weft_value. */
int pipeline_converter(PyObject *capsule, void *pipeline);
int handle_converter(PyObject *bytes, void *value);

/* Raises the pipeline's error, and gives NULL. */
PyObject *raise_pipeline(const weft_pipeline *pipeline);

#endif
