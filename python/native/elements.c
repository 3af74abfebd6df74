/* Records. Their descriptions must outlive whatever names them, so they last with the process. */
#include "core.h"

struct record {
    weft_record record;
    long element;
    PyObject *description; /* which holds the names */
    weft_field fields[];
};

static struct record **records;
static long record_count;

long element_of(const weft_view *view)
{
    return view->type == WEFT_RECORD ? ((const struct record *)view->record)->element : view->type;
}

bool set_element(weft_view *view, long element)
{
    if (element <= WEFT_NO_TYPE || element >= WEFT_RECORD + record_count) {
        if (!PyErr_Occurred())
            PyErr_Format(PyExc_ValueError, "there is no element type %ld", element);
        return false;
    }
    view->type = element < WEFT_RECORD ? (weft_type)element : WEFT_RECORD;
    view->record = element < WEFT_RECORD ? nullptr : &records[element - WEFT_RECORD]->record;
    return true;
}

static bool read_fields(struct record *record)
{
    for (int i = 0; i < record->record.field_count; i++) {
        const char *name;
        Py_ssize_t offset;
        long element;
        weft_view typed;
        if (!PyArg_ParseTuple(PyTuple_GetItem(record->description, i), "snl", &name, &offset,
                              &element) ||
            !set_element(&typed, element))
            return false;
        record->fields[i] = (weft_field){name, (size_t)offset, typed.type, typed.record};
    }
    return true;
}

static bool enlist(struct record *record)
{
    weft_error error;
    weft_view empty = {.type = WEFT_RECORD, .record = &record->record, .rank = 1};
    if (weft_view_check(&empty, &error)) {
        PyErr_Format(PyExc_TypeError, "%s", error.message);
        return false;
    }
    struct record **longer =
        PyMem_Realloc((void *)records, (size_t)(record_count + 1) * sizeof(struct record *));
    if (!longer)
        return PyErr_NoMemory();
    records = longer;
    record->element = WEFT_RECORD + record_count;
    records[record_count++] = record;
    return true;
}

static PyObject *add_record(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    Py_ssize_t size;
    PyObject *fields;
    if (!PyArg_ParseTuple(arguments, "nO!", &size, &PyTuple_Type, &fields))
        return nullptr;
    size_t count = (size_t)PyTuple_Size(fields);
    struct record *record = PyMem_Malloc(sizeof *record + count * sizeof(weft_field));
    if (!record)
        return PyErr_NoMemory();
    *record = (struct record){{(size_t)size, (int)count, record->fields}, .description = fields};
    if (!read_fields(record) || !enlist(record)) {
        PyMem_Free(record);
        return nullptr;
    }
    Py_INCREF(fields);
    return PyLong_FromLong(record->element);
}

static PyObject *type_name(PyObject *Py_UNUSED(module), PyObject *element)
{
    weft_view typed;
    return set_element(&typed, PyLong_AsLong(element))
               ? PyUnicode_FromString(weft_type_name(typed.type))
               : nullptr;
}

PyMethodDef element_methods[] = {
    {"add_record", add_record, METH_VARARGS},
    {"type_name", type_name, METH_O},
    {nullptr},
};
