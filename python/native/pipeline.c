/* Records steps. */
#include "pipeline.h"

#include "operand.h"

static const char pipeline_name[] = "weft_pipeline";

int pipeline_converter(PyObject *capsule, void *pipeline)
{
    return (*(struct pipeline **)pipeline = PyCapsule_GetPointer(capsule, pipeline_name)) !=
           nullptr;
}

int handle_converter(PyObject *bytes, void *value)
{
    if (!PyBytes_Check(bytes) || PyBytes_Size(bytes) != sizeof(weft_value))
        return PyErr_Format(PyExc_TypeError, "expected a step's result, got %R", bytes) != nullptr;
    memcpy(value, PyBytes_AsString(bytes), sizeof(weft_value));
    return true;
}

PyObject *raise_pipeline(const weft_pipeline *pipeline)
{
    return raise_status(weft_pipeline_status(pipeline), weft_message(pipeline));
}

/* An operator's own exception comes before the failure that it leads to. */
static PyObject *handle_of(const weft_pipeline *pipeline, weft_value value)
{
    if (PyErr_Occurred())
        return nullptr;
    if (weft_pipeline_status(pipeline))
        return raise_pipeline(pipeline);
    return PyBytes_FromStringAndSize((const char *)&value, sizeof value);
}

/* Takes the reference. */
static bool keep(struct pipeline *pipeline, PyObject *object)
{
    bool done = object && !PyList_Append(pipeline->kept, object);
    Py_XDECREF(object);
    return done;
}

/* Zeroed, and as lasting as the pipeline. */
static void *allocate(struct pipeline *pipeline, Py_ssize_t count, size_t size)
{
    PyObject *room =
        count < 0 ? nullptr : PyByteArray_FromStringAndSize(nullptr, count * (int)size);
    return keep(pipeline, room) ? memset(PyByteArray_AsString(room), 0, (size_t)count * size)
                                : nullptr;
}

static void free_pipeline(struct pipeline *pipeline)
{
    weft_pipeline_destroy(pipeline->pipeline);
    (pipeline->owns_stream ? weft_stream_destroy : stream_give_back)(pipeline->stream);
    Py_XDECREF(pipeline->kept);
    PyMem_Free(pipeline);
}

static void destroy_pipeline(PyObject *capsule)
{
    free_pipeline(PyCapsule_GetPointer(capsule, pipeline_name));
}

static PyObject *new_pipeline(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *gpu = Py_None, *address = Py_None, *bundle = Py_None;
    if (!PyArg_ParseTuple(arguments, "|OOO", &gpu, &address, &bundle))
        return nullptr;
    struct pipeline *pipeline = PyMem_Calloc(1, sizeof *pipeline);
    if (!pipeline)
        return PyErr_NoMemory();
    void *handle = address == Py_None ? nullptr : PyLong_AsVoidPtr(address);
    pipeline->owns_stream = bundle != Py_None;
    if (pipeline->owns_stream)
        pipeline->stream = bundle_stream(bundle, PyLong_AsLong(gpu));
    else if (gpu != Py_None)
        pipeline->stream = stream_take(PyLong_AsLong(gpu), address == Py_None ? nullptr : &handle);
    pipeline->pipeline = weft_pipeline_create(pipeline->stream);
    pipeline->kept = PyErr_Occurred() ? nullptr : PyList_New(0);
    PyObject *capsule =
        pipeline->kept ? PyCapsule_New(pipeline, pipeline_name, destroy_pipeline) : nullptr;
    if (!capsule)
        free_pipeline(pipeline);
    return capsule;
}

/* A step's result, an integer of 64 bits, a float, or a tuple of floats. */
static bool read_value(struct pipeline *pipeline, PyObject *object, weft_value *value)
{
    if (PyFloat_Check(object)) {
        *value = weft_number(PyFloat_AsDouble(object));
    } else if (PyLong_Check(object)) {
        int overflow;
        long long integer = PyLong_AsLongLongAndOverflow(object, &overflow);
        *value =
            overflow ? weft_unsigned(PyLong_AsUnsignedLongLong(object)) : weft_integer(integer);
    } else if (PyTuple_Check(object)) {
        Py_ssize_t count = PyTuple_Size(object);
        double *numbers = allocate(pipeline, count, sizeof *numbers);
        for (Py_ssize_t i = 0; numbers && i < count; i++)
            numbers[i] = PyFloat_AsDouble(PyTuple_GetItem(object, i));
        *value = weft_list(numbers, (int)count);
    } else {
        handle_converter(object, value);
    }
    return !PyErr_Occurred();
}

static weft_value call_operator(weft_value first, weft_value second, void *function)
{
    weft_value built = {};
    if (PyErr_Occurred())
        return built;
    Py_ssize_t size = sizeof first;
    PyObject *result = PyObject_CallFunction(function, "y#y#", &first, size, &second, size);
    if (result)
        handle_converter(result, &built);
    Py_XDECREF(result);
    return built;
}

static bool read_argument(struct pipeline *pipeline, weft_parameter_kind kind, PyObject *object,
                          weft_argument *argument)
{
    int64_t *integers;
    argument->given = true;
    switch (kind) {
    case WEFT_TAKES_VALUE:
        return read_value(pipeline, object, &argument->value);
    case WEFT_TAKES_NUMBER:
        argument->number = PyFloat_AsDouble(object);
        break;
    case WEFT_TAKES_INTEGERS:
        argument->integers = integers = allocate(pipeline, PyTuple_Size(object), sizeof *integers);
        argument->count = integers ? read_integers(object, integers, INT_MAX) : 0;
        break;
    case WEFT_TAKES_WORD:
        PyArg_Parse(object, "s", &argument->word);
        break;
    case WEFT_TAKES_OPERATOR:
        argument->user_operator = (weft_operator){call_operator, object};
        break;
    default:
        argument->integer = PyLong_AsLongLong(object);
    }
    return !PyErr_Occurred();
}

static PyObject *apply(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    struct pipeline *pipeline;
    const char *name;
    PyObject *given;
    if (!PyArg_ParseTuple(arguments, "O&sO", pipeline_converter, &pipeline, &name, &given))
        return nullptr;
    const weft_operation *operation = weft_operation_named(name);
    weft_argument read[WEFT_MAX_PARAMETERS] = {};
    for (int i = 0; operation && operation->parameters[i].name; i++) {
        PyObject *object = PyTuple_GetItem(given, i);
        if (!object || (object != Py_None &&
                        !read_argument(pipeline, operation->parameters[i].kind, object, &read[i])))
            return nullptr;
    }
    return handle_of(pipeline->pipeline, weft_apply(pipeline->pipeline, operation, read));
}

static void destroy_batch(PyObject *capsule)
{
    weft_batch_destroy(PyCapsule_GetPointer(capsule, nullptr));
}

/* Stands for batches with these images' sizes. */
static bool read_batch(struct pipeline *pipeline, PyObject *layouts, weft_view *view)
{
    Py_ssize_t count = PyTuple_Size(layouts);
    weft_view *images = allocate(pipeline, count, sizeof *images);
    PyObject *none;
    for (Py_ssize_t i = 0; i < count; i++)
        if (!images || !layout_read(PyTuple_GetItem(layouts, i), &images[i], &none))
            return false;
    weft_error error;
    weft_batch *batch;
    if (weft_batch_create(&batch, nullptr, images, count, &error))
        return raise_status(error.status, error.message);
    *view = *weft_batch_view(batch);
    PyObject *capsule = PyCapsule_New(batch, nullptr, destroy_batch);
    if (!capsule)
        weft_batch_destroy(batch);
    return keep(pipeline, capsule);
}

static PyObject *input(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    struct pipeline *pipeline;
    const char *name, *axes;
    PyObject *layout, *images;
    weft_view view;
    if (!PyArg_ParseTuple(arguments, "O&sOs", pipeline_converter, &pipeline, &name, &layout,
                          &axes) ||
        !layout_read(layout, &view, &images))
        return nullptr;
    strncpy(view.axes, axes, WEFT_MAX_RANK);
    if (PyObject_IsTrue(images) && !read_batch(pipeline, images, &view))
        return nullptr;
    return handle_of(pipeline->pipeline, weft_input(pipeline->pipeline, name, &view));
}

static PyObject *literal(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    struct pipeline *pipeline;
    PyObject *packed;
    if (!PyArg_ParseTuple(arguments, "O&O", pipeline_converter, &pipeline, &packed))
        return nullptr;
    struct operand array;
    weft_value value = {};
    if (operand_read(&array, packed))
        value = weft_literal(pipeline->pipeline, array.view.type, array.view.rank, array.view.shape,
                             array.view.data);
    operand_release(&array);
    return handle_of(pipeline->pipeline, value);
}

static PyObject *part(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    struct pipeline *pipeline;
    weft_value value;
    const char *name;
    if (!PyArg_ParseTuple(arguments, "O&O&s", pipeline_converter, &pipeline, handle_converter,
                          &value, &name))
        return nullptr;
    return handle_of(pipeline->pipeline, weft_part(value, name));
}

static PyObject *count(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    struct pipeline *pipeline;
    weft_value value;
    if (!PyArg_ParseTuple(arguments, "O&O&", pipeline_converter, &pipeline, handle_converter,
                          &value))
        return nullptr;
    return handle_of(pipeline->pipeline, weft_count(value));
}

static PyObject *slice(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    struct pipeline *pipeline;
    weft_value value;
    PyObject *given;
    if (!PyArg_ParseTuple(arguments, "O&O&O", pipeline_converter, &pipeline, handle_converter,
                          &value, &given))
        return nullptr;
    Py_ssize_t length = PyTuple_Size(given);
    weft_subscript *subscripts = allocate(pipeline, length, sizeof *subscripts);
    for (Py_ssize_t i = 0; subscripts && i < length; i++) {
        int64_t fields[4] = {};
        if (read_integers(PyTuple_GetItem(given, i), fields, 4) < 0)
            return nullptr;
        subscripts[i] = (weft_subscript){(int)fields[0], fields[1], fields[2], fields[3]};
    }
    return handle_of(pipeline->pipeline, weft_slice(value, subscripts, (int)length));
}

static PyObject *zip(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    struct pipeline *pipeline;
    long element;
    PyObject *given;
    weft_view typed;
    if (!PyArg_ParseTuple(arguments, "O&lO", pipeline_converter, &pipeline, &element, &given) ||
        !set_element(&typed, element))
        return nullptr;
    int length = typed.record ? typed.record->field_count : 0;
    weft_value *fields = allocate(pipeline, length, sizeof *fields);
    for (int i = 0; i < length; i++) {
        PyObject *field = fields ? PyTuple_GetItem(given, i) : nullptr;
        if (!field || !read_value(pipeline, field, &fields[i]))
            return nullptr;
    }
    return handle_of(pipeline->pipeline, weft_zip(typed.record, fields));
}

static PyObject *handles_by_name(const weft_pipeline *pipeline, const weft_text_outputs *outputs)
{
    PyObject *handles = PyDict_New();
    for (int i = 0; handles && i < outputs->count; i++) {
        PyObject *handle = handle_of(pipeline, outputs->items[i].value);
        if (!handle || PyDict_SetItemString(handles, outputs->items[i].name, handle))
            Py_CLEAR(handles);
        Py_XDECREF(handle);
    }
    return handles;
}

static PyObject *text(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    struct pipeline *pipeline;
    const char *program;
    Py_ssize_t size;
    PyObject *names, *given;
    if (!PyArg_ParseTuple(arguments, "O&s#OO", pipeline_converter, &pipeline, &program, &size,
                          &names, &given))
        return nullptr;
    Py_ssize_t length = PyTuple_Size(given);
    weft_named_value *inputs = allocate(pipeline, length, sizeof *inputs);
    for (Py_ssize_t i = 0; i < length; i++) {
        PyObject *name = inputs ? PyTuple_GetItem(names, i) : nullptr;
        if (!name || !PyArg_Parse(name, "z", &inputs[i].name) ||
            !read_value(pipeline, PyTuple_GetItem(given, i), &inputs[i].value))
            return nullptr;
    }
    weft_error error;
    weft_text_outputs *outputs;
    if (weft_text_record(pipeline->pipeline, program, (size_t)size, inputs, (int)length, &outputs,
                         &error))
        return raise_status(error.status, error.message);
    PyObject *handles = handles_by_name(pipeline->pipeline, outputs);
    weft_text_outputs_destroy(outputs);
    return handles;
}

PyMethodDef pipeline_methods[] = {
    {"new_pipeline", new_pipeline, METH_VARARGS},
    {"apply", apply, METH_VARARGS},
    {"input", input, METH_VARARGS},
    {"literal", literal, METH_VARARGS},
    {"part", part, METH_VARARGS},
    {"count", count, METH_VARARGS},
    {"slice", slice, METH_VARARGS},
    {"zip", zip, METH_VARARGS},
    {"text", text, METH_VARARGS},
    {nullptr},
};
