/* Views of Python's arrays. */
#ifndef WEFT_PYTHON_OPERAND_H
#define WEFT_PYTHON_OPERAND_H

#include "core.h"

/* What to make of the objects of a type. The first five are arrays. */
enum reading {
    READ_NDARRAY,
    READ_CAPSULE,
    READ_EXCHANGE,
    READ_RECORDS,
    READ_BATCH,
    READ_VALUE,
    READ_SEQUENCE,
    READ_DICT,
    READ_CONSTANT
};

/* The fields of weft._frameworks.Kind. They last with the process. */
struct kind {
    enum reading reading;
    PyObject *framework, *convert, *api;
};

struct operand {
    weft_view view;
    PyObject *object;    /* as it was given */
    PyObject *holder;    /* keeps the memory */
    PyObject *original;  /* an array of NumPy's, of which the holder may be a copy */
    PyObject *framework; /* borrowed */
    bool read_only;
    struct operand *images; /* of a batch, whose own view has only a device and a type */
    int image_count;
    /* For the time of a run. */
    weft_array *staged;
    weft_batch *batch;
};

bool kind_of(PyObject *object, struct kind *kind);
/* What the kind makes of the object before it is read. */
PyObject *kind_converted(const struct kind *kind, PyObject *object);

/* The operand is to be released even after a failure. */
bool operand_read(struct operand *operand, PyObject *array);
bool operand_read_as(struct operand *operand, PyObject *array, const struct kind *kind,
                     bool is_output);
void operand_release(struct operand *operand);
/* For an output: where the holder is a copy, the original gets what was written to it. */
bool operand_write_back(const struct operand *operand);

/* A tuple of tuples with the fields of weft._layouts.Layout. */
PyObject *operands_layouts(const struct operand *operands, int count);
/* The view that such a tuple describes, and the layouts of its images if it is a batch. */
bool layout_read(PyObject *layout, weft_view *view, PyObject **images);

#endif
