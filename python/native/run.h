#ifndef WEFT_PYTHON_RUN_H
#define WEFT_PYTHON_RUN_H

#include "arguments.h"

/* Runs a weft._tracing.Prepared, and gives its result. The operands are its inputs, then the arrays
 * that the caller gave for outputs. */
PyObject *run_prepared(PyObject *prepared, struct arguments *arguments, int input_count);

#endif
