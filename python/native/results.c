/* What can be asked of recorded values, and made of them. */
#include "operand.h"
#include "pipeline.h"

static PyObject *part_names(weft_value value, int count)
{
    PyObject *names = PyTuple_New(count);
    for (int i = 0; names && i < count; i++) {
        PyObject *name = PyUnicode_FromString(weft_part_name(value, i));
        if (!name || PyTuple_SetItem(names, i, name))
            Py_CLEAR(names);
    }
    return names;
}

static PyObject *describe(PyObject *Py_UNUSED(module), PyObject *handle)
{
    weft_value value;
    weft_description about;
    if (!handle_converter(handle, &value))
        return nullptr;
    if (weft_describe(value, &about))
        return raise_pipeline(value.pipeline);
    const weft_view *layout = &about.layout;
    return Py_BuildValue("lNsNNN", element_of(layout), integers_tuple(layout->shape, layout->rank),
                         layout->axes, PyBool_FromLong(about.counted),
                         PyBool_FromLong(about.mixed_sizes), part_names(value, about.part_count));
}

static PyObject *halo(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    weft_value value;
    int role;
    int64_t reach;
    if (!PyArg_ParseTuple(arguments, "O&C", handle_converter, &value, &role))
        return nullptr;
    return weft_halo(value, (char)role, &reach) ? raise_pipeline(value.pipeline)
                                                : PyLong_FromLongLong(reach);
}

struct outputs {
    weft_output *items;
    weft_view *views;
    int count;
};

static void free_outputs(struct outputs *outputs)
{
    PyMem_Free(outputs->items);
    PyMem_Free(outputs->views);
}

/* From a list of (name, handle, layout or None). They are to be freed even after a failure. */
static bool read_outputs(PyObject *list, struct outputs *outputs)
{
    Py_ssize_t count = PyList_Size(list);
    if (count < 1) {
        PyErr_SetString(PyExc_ValueError, "there is nothing to compute");
        return false;
    }
    *outputs = (struct outputs){PyMem_Calloc((size_t)count, sizeof(weft_output)),
                                PyMem_Calloc((size_t)count, sizeof(weft_view)), (int)count};
    if (!outputs->items || !outputs->views) {
        PyErr_NoMemory();
        return false;
    }
    for (int i = 0; i < count; i++) {
        weft_output *output = &outputs->items[i];
        PyObject *layout, *images;
        if (!PyArg_ParseTuple(PyList_GetItem(list, i), "sO&O", &output->name, handle_converter,
                              &output->value, &layout))
            return false;
        output->into = layout == Py_None ? nullptr : &outputs->views[i];
        if (output->into && !layout_read(layout, &outputs->views[i], &images))
            return false;
    }
    return true;
}

static void destroy_plan(PyObject *capsule)
{
    weft_plan_destroy(PyCapsule_GetPointer(capsule, "weft_plan"));
}

static PyObject *prepared(const struct outputs *outputs)
{
    weft_plan *plan;
    PyThreadState *thread = PyEval_SaveThread();
    weft_status status = weft_prepare(outputs->items, outputs->count, &plan);
    PyEval_RestoreThread(thread);
    if (status)
        return raise_pipeline(outputs->items->value.pipeline);
    PyObject *capsule = PyCapsule_New(plan, "weft_plan", destroy_plan);
    if (!capsule)
        weft_plan_destroy(plan);
    return capsule;
}

static PyObject *prepare(PyObject *Py_UNUSED(module), PyObject *list)
{
    struct outputs outputs = {};
    PyObject *plan = read_outputs(list, &outputs) ? prepared(&outputs) : nullptr;
    free_outputs(&outputs);
    return plan;
}

static PyObject *explanation(const struct outputs *outputs, bool source)
{
    char *text;
    if (weft_explain(outputs->items, outputs->count, &(weft_explain_options){.source = source},
                     &text))
        return raise_pipeline(outputs->items->value.pipeline);
    PyObject *string = PyUnicode_FromString(text);
    free(text);
    return string;
}

static PyObject *explain(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *list;
    int source;
    struct outputs outputs = {};
    bool ready = PyArg_ParseTuple(arguments, "Op", &list, &source) && read_outputs(list, &outputs);
    PyObject *text = ready ? explanation(&outputs, source) : nullptr;
    free_outputs(&outputs);
    return text;
}

PyMethodDef result_methods[] = {
    {"describe", describe, METH_O},
    {"halo", halo, METH_VARARGS},
    {"prepare", prepare, METH_O},
    {"explain", explain, METH_VARARGS},
    {nullptr},
};
