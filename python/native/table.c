/* The operation table, as tuples. */
#include "core.h"

/* Takes the reference to `item`, and on a failure that to the list. */
static void append(PyObject **list, PyObject *item)
{
    if (!item || PyList_Append(*list, item))
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

static PyObject *choices_of(const weft_parameter *parameter)
{
    PyObject *choices = PyList_New(0);
    for (const char *const *each = parameter->choices; choices && each && *each; each++)
        append(&choices, PyUnicode_FromString(*each));
    return choices;
}

static PyObject *parameters_of(const weft_operation *operation)
{
    PyObject *parameters = PyList_New(0);
    for (const weft_parameter *each = operation->parameters; parameters && each->name; each++)
        append(&parameters, Py_BuildValue("sizN", each->name, (int)each->kind, each->fallback,
                                          choices_of(each)));
    return parameters;
}

static PyObject *operations(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing))
{
    PyObject *all = PyList_New(0);
    for (int i = 0; all && weft_operation_at(i); i++) {
        const weft_operation *each = weft_operation_at(i);
        append(&all,
               Py_BuildValue("sssN", each->name, each->family, each->summary, parameters_of(each)));
    }
    return all;
}

PyMethodDef table_methods[] = {{"operations", operations, METH_NOARGS}, {nullptr}};
