#include "core.h"
#include "operand.h"

static PyObject *device_error;

PyObject *raise_status(weft_status status, const char *message)
{
    PyObject *kind = status == WEFT_NO_MEMORY ? PyExc_MemoryError : PyExc_ValueError;
    if (status == WEFT_NO_DEVICE || status == WEFT_NO_COMPILER || status == WEFT_DEVICE_FAILED)
        kind = device_error;
    /* A long message may be cut within a character, which this decodes leniently. */
    return PyErr_Format(kind, "%s%s", message,
                        status == WEFT_NO_COMPILER ? "; weft's extras cuda12 and cuda13 bring NVRTC"
                                                   : "");
}

int read_integers(PyObject *tuple, int64_t *integers, int most)
{
    Py_ssize_t count = PyTuple_Size(tuple);
    if (count > most)
        PyErr_Format(PyExc_ValueError, "expected at most %d axes, got %zd", most, count);
    for (Py_ssize_t i = 0; i < count && !PyErr_Occurred(); i++)
        integers[i] = PyLong_AsLongLong(PyTuple_GetItem(tuple, i));
    return PyErr_Occurred() ? -1 : (int)count;
}

PyObject *integers_tuple(const int64_t *integers, int count)
{
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) {
        PyObject *integer = PyLong_FromLongLong(integers[i]);
        if (!integer || PyTuple_SetItem(tuple, i, integer))
            Py_CLEAR(tuple);
    }
    return tuple;
}

static bool fill_module(PyObject *module)
{
    PyMethodDef *const groups[] = {bundle_methods,  call_methods,    device_methods,
                                   element_methods, operand_methods, pipeline_methods,
                                   result_methods,  table_methods};
    for (size_t i = 0; i < sizeof groups / sizeof(PyMethodDef *); i++)
        if (PyModule_AddFunctions(module, groups[i]))
            return false;
    device_error = PyErr_NewExceptionWithDoc(
        "weft.DeviceError", "A GPU is absent, unusable in this process, or has failed.",
        PyExc_RuntimeError, nullptr);
    return !PyModule_AddObjectRef(module, "DeviceError", device_error) &&
           !PyModule_AddStringConstant(module, "VERSION", weft_version()) &&
           !PyModule_AddIntMacro(module, ON_HOST) && !PyModule_AddIntMacro(module, WEFT_RECORD) &&
           !PyModule_AddIntMacro(module, READ_NDARRAY) &&
           !PyModule_AddIntMacro(module, READ_CAPSULE) &&
           !PyModule_AddIntMacro(module, READ_EXCHANGE) &&
           !PyModule_AddIntMacro(module, READ_RECORDS) &&
           !PyModule_AddIntMacro(module, READ_BATCH) && !PyModule_AddIntMacro(module, READ_VALUE) &&
           !PyModule_AddIntMacro(module, READ_SEQUENCE) &&
           !PyModule_AddIntMacro(module, READ_DICT) && !PyModule_AddIntMacro(module, READ_CONSTANT);
}

PyMODINIT_FUNC PyInit__core(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "weft._core", .m_size = -1};
    PyObject *module = PyModule_Create(&definition);
    if (module && !fill_module(module))
        Py_CLEAR(module);
    return module;
}
