/* A plan's call. Shapes and constants select a trace, and where the arrays lie selects one of its
 * prepared forms. Python runs only when either is missing. */
#include "run.h"

enum { CACHE_SIZE = 64 };

/* The fields of weft._tracing.Traced. */
enum { PREPARED, CAPTURED, PREPARE };

/* The oldest entry makes room. */
static bool remember(PyObject *cache, PyObject *key, PyObject *entry)
{
    PyObject *oldest = nullptr;
    if (PyDict_Size(cache) >= CACHE_SIZE)
        PyDict_Next(cache, &(Py_ssize_t){}, &oldest, nullptr);
    Py_XINCREF(oldest);
    /* It may be unequal to itself, or have been changed, and then stays. */
    if (oldest && PyDict_DelItem(cache, oldest))
        PyErr_Clear();
    Py_XDECREF(oldest);
    return !PyDict_SetItem(cache, key, entry);
}

/* The entry for the key so far; or else make(layouts, first, second), which becomes it. */
static PyObject *cached(PyObject *cache, struct arguments *arguments, PyObject *make,
                        PyObject *first, PyObject *second)
{
    PyObject *key = arguments_take_key(arguments);
    PyObject *entry = key ? Py_XNewRef(PyDict_GetItemWithError(cache, key)) : nullptr;
    if (!entry && !PyErr_Occurred()) {
        PyObject *layouts = operands_layouts(arguments->operands, arguments->count);
        entry =
            layouts ? PyObject_CallFunctionObjArgs(make, layouts, first, second, nullptr) : nullptr;
        Py_XDECREF(layouts);
        if (entry && !remember(cache, key, entry))
            Py_CLEAR(entry);
    }
    Py_XDECREF(key);
    return entry;
}

static PyObject *run_traced(PyObject *traced, struct arguments *arguments, PyObject *out)
{
    if (!arguments_add(arguments, PyTuple_GetItem(traced, CAPTURED)))
        return nullptr;
    int input_count = arguments->count;
    arguments->at_outputs = true;
    if (!arguments_add(arguments, out) || !arguments_add_placement(arguments, input_count))
        return nullptr;
    if (arguments->has_values)
        return PyErr_Format(PyExc_TypeError, "out: expected arrays, got a weft.Value");
    PyObject *prepared = cached(PyTuple_GetItem(traced, PREPARED), arguments,
                                PyTuple_GetItem(traced, PREPARE), out, nullptr);
    PyObject *result = prepared ? run_prepared(prepared, arguments, input_count) : nullptr;
    Py_XDECREF(prepared);
    return result;
}

static PyObject *call_with(struct arguments *arguments, PyObject *const *given)
{
    enum { TRACES, TRACE, POSITIONAL, NAMED, OUT };
    if (!arguments_add(arguments, given[POSITIONAL]) || !arguments_add(arguments, given[NAMED]))
        return nullptr;
    if (arguments->has_values)
        return Py_NewRef(Py_NotImplemented);
    PyObject *traced =
        cached(given[TRACES], arguments, given[TRACE], given[POSITIONAL], given[NAMED]);
    PyObject *result = traced ? run_traced(traced, arguments, given[OUT]) : nullptr;
    Py_XDECREF(traced);
    return result;
}

static PyObject *call(PyObject *Py_UNUSED(module), PyObject *const *given, Py_ssize_t count)
{
    if (count != 5)
        return PyErr_Format(PyExc_TypeError, "expected 5 arguments, got %zd", count);
    struct arguments arguments = {};
    PyObject *result = call_with(&arguments, given);
    arguments_release(&arguments);
    return result;
}

PyMethodDef call_methods[] = {{"call", (PyCFunction)(void (*)(void))call, METH_FASTCALL},
                              {nullptr}};
