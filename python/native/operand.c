#include "operand.h"

#include "dlpack.h"

/* Dictionaries that fill themselves: from a type to its kind, and from a dtype to its element. */
static PyObject *kinds, *elements;
/* weft._elements.workable */
static PyObject *workable;
static PyObject *dtype_name;

/* Borrowed, since these dictionaries drop nothing. */
static PyObject *look_up(PyObject *dictionary, PyObject *key)
{
    PyObject *found = PyDict_GetItemWithError(dictionary, key);
    if (found || PyErr_Occurred())
        return found;
    found = PyObject_GetItem(dictionary, key);
    Py_XDECREF(found);
    return found;
}

bool kind_of(PyObject *object, struct kind *kind)
{
    PyObject *tuple = look_up(kinds, (PyObject *)Py_TYPE(object));
    if (!tuple)
        return false;
    *kind = (struct kind){(enum reading)PyLong_AsLong(PyTuple_GetItem(tuple, 0)),
                          PyTuple_GetItem(tuple, 1), PyTuple_GetItem(tuple, 2),
                          PyTuple_GetItem(tuple, 3)};
    return true;
}

PyObject *kind_converted(const struct kind *kind, PyObject *object)
{
    return kind->convert == Py_None ? Py_NewRef(object)
                                    : PyObject_CallFunctionObjArgs(kind->convert, object, nullptr);
}

static bool read_dtype(PyObject *owner, weft_view *view)
{
    PyObject *dtype = PyObject_GetAttr(owner, dtype_name);
    PyObject *element = dtype ? look_up(elements, dtype) : nullptr;
    Py_XDECREF(dtype);
    return element && set_element(view, PyLong_AsLong(element));
}

static bool read_buffer(PyObject *array, weft_view *view, bool *read_only)
{
    Py_buffer buffer;
    if (PyObject_GetBuffer(array, &buffer, PyBUF_STRIDES))
        return false;
    view->data = buffer.buf;
    view->rank = buffer.ndim;
    *read_only |= buffer.readonly;
    for (int axis = 0; axis < view->rank && axis < WEFT_MAX_RANK; axis++) {
        view->shape[axis] = buffer.shape[axis];
        view->strides[axis] = buffer.strides[axis];
    }
    PyBuffer_Release(&buffer);
    return view->rank <= WEFT_MAX_RANK ||
           PyErr_Format(PyExc_ValueError, "expected at most %d axes, got %d", WEFT_MAX_RANK,
                        view->rank);
}

static bool is_plain_and_aligned(const weft_view *view)
{
    uintptr_t places = (uintptr_t)view->data;
    for (int axis = 0; axis < view->rank; axis++)
        places |= (uintptr_t)view->strides[axis];
    return !view->record && places % weft_type_size(view->type) == 0;
}

/* NumPy's DLPack has no records, fields of records or bf16. Its buffers, without a format, do. */
static bool read_ndarray(struct operand *operand, bool is_output)
{
    weft_view *view = &operand->view;
    if (!read_dtype(operand->holder, view) ||
        !read_buffer(operand->holder, view, &operand->read_only))
        return false;
    if (is_plain_and_aligned(view))
        return true;
    operand->original = operand->holder;
    operand->holder = PyObject_CallFunctionObjArgs(workable, operand->original,
                                                   is_output ? Py_True : Py_False, nullptr);
    return operand->holder && read_buffer(operand->holder, view, &operand->read_only);
}

bool operand_write_back(const struct operand *operand)
{
    return !operand->original || operand->original == operand->holder ||
           !PyObject_SetItem(operand->original, Py_Ellipsis, operand->holder);
}

/* The holder is the array of bytes, whose last axis becomes the element. */
static bool read_records(struct operand *operand)
{
    struct operand bytes;
    weft_view *view = &operand->view;
    bool done = operand_read(&bytes, operand->holder);
    *view = bytes.view;
    operand->framework = bytes.framework;
    operand->read_only = bytes.read_only;
    Py_DECREF(operand->holder);
    operand->holder = Py_XNewRef(bytes.holder);
    operand_release(&bytes);
    if (!done || !read_dtype(operand->object, view))
        return false;
    int last = --view->rank;
    int64_t size = (int64_t)weft_view_element_size(view);
    if (bytes.view.type == WEFT_U8 && last >= 0 && view->shape[last] == size &&
        (view->strides[last] == 1 || size == 1 || !weft_view_length(view)))
        return true;
    return PyErr_Format(PyExc_ValueError,
                        "records need an array of u8 whose last axis is %lld packed bytes",
                        (long long)size);
}

/* The holder is the tuple of images. */
static bool read_batch(struct operand *operand)
{
    Py_ssize_t count = PyTuple_Size(operand->holder);
    if (count < 1 || count > INT32_MAX)
        return PyErr_Format(PyExc_ValueError, "a batch takes from 1 to %d images", INT32_MAX);
    operand->images = PyMem_Calloc((size_t)count, sizeof *operand->images);
    if (!operand->images)
        return PyErr_NoMemory();
    while (operand->image_count < count) {
        struct operand *image = &operand->images[operand->image_count++];
        if (!operand_read(image, PyTuple_GetItem(operand->holder, image - operand->images)))
            return false;
        if (image->images)
            return PyErr_Format(PyExc_TypeError, "a batch holds images, got another batch");
    }
    operand->view = operand->images->view;
    operand->view.rank = 0;
    operand->view.data = nullptr;
    operand->framework = operand->images->framework;
    operand->read_only = true;
    return true;
}

bool operand_read_as(struct operand *operand, PyObject *array, const struct kind *kind,
                     bool is_output)
{
    *operand = (struct operand){.object = Py_NewRef(array), .framework = kind->framework};
    if (kind->reading > READ_BATCH)
        return PyErr_Format(PyExc_TypeError, "expected an array, got %R", Py_TYPE(array));
    operand->holder = kind_converted(kind, array);
    if (!operand->holder)
        return false;
    switch (kind->reading) {
    case READ_NDARRAY:
        return read_ndarray(operand, is_output);
    case READ_CAPSULE:
        return dlpack_read_capsule(operand->holder, &operand->view, &operand->read_only);
    case READ_EXCHANGE:
        return dlpack_read_tensor(kind->api, operand->holder, &operand->view);
    case READ_RECORDS:
        return read_records(operand);
    default:
        return read_batch(operand);
    }
}

bool operand_read(struct operand *operand, PyObject *array)
{
    struct kind kind;
    if (kind_of(array, &kind))
        return operand_read_as(operand, array, &kind, false);
    *operand = (struct operand){};
    return false;
}

void operand_release(struct operand *operand)
{
    for (int i = 0; i < operand->image_count; i++)
        operand_release(&operand->images[i]);
    PyMem_Free(operand->images);
    weft_array_destroy(operand->staged);
    weft_batch_destroy(operand->batch);
    Py_XDECREF(operand->holder);
    Py_XDECREF(operand->original);
    Py_XDECREF(operand->object);
}

static PyObject *layout_of(const struct operand *operand)
{
    const weft_view *view = &operand->view;
    return Py_BuildValue("lNNNNiO", element_of(view), integers_tuple(view->shape, view->rank),
                         integers_tuple(view->strides, view->rank), PyLong_FromVoidPtr(view->data),
                         operands_layouts(operand->images, operand->image_count),
                         gpu_of(view->device), operand->framework);
}

PyObject *operands_layouts(const struct operand *operands, int count)
{
    PyObject *layouts = PyTuple_New(count);
    for (int i = 0; layouts && i < count; i++) {
        PyObject *layout = layout_of(&operands[i]);
        if (!layout || PyTuple_SetItem(layouts, i, layout))
            Py_CLEAR(layouts);
    }
    return layouts;
}

bool layout_read(PyObject *layout, weft_view *view, PyObject **images)
{
    long element, gpu;
    unsigned long long address;
    PyObject *shape, *strides, *framework;
    *view = (weft_view){};
    if (!PyArg_ParseTuple(layout, "lOOKOlO", &element, &shape, &strides, &address, images, &gpu,
                          &framework) ||
        !set_element(view, element))
        return false;
    view->data = (void *)(uintptr_t)address;
    view->device = device_at(gpu);
    view->rank = read_integers(shape, view->shape, WEFT_MAX_RANK);
    if (view->rank < 0)
        return false;
    if (strides != Py_None)
        return read_integers(strides, view->strides, WEFT_MAX_RANK) >= 0;
    uint64_t packed = weft_view_element_size(view);
    for (int axis = view->rank - 1; axis >= 0; axis--) {
        view->strides[axis] = (int64_t)packed;
        packed *= (uint64_t)view->shape[axis];
    }
    return true;
}

static PyObject *inspect(PyObject *Py_UNUSED(module), PyObject *array)
{
    struct operand operand;
    PyObject *layout = operand_read(&operand, array) ? layout_of(&operand) : nullptr;
    operand_release(&operand);
    return layout;
}

static PyObject *set_tables(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    if (!PyArg_ParseTuple(arguments, "O!O!O", &PyDict_Type, &kinds, &PyDict_Type, &elements,
                          &workable))
        return nullptr;
    Py_INCREF(kinds);
    Py_INCREF(elements);
    Py_INCREF(workable);
    dtype_name = PyUnicode_InternFromString("dtype");
    return dtype_name ? Py_NewRef(Py_None) : nullptr;
}

static PyObject *knows_api(PyObject *Py_UNUSED(module), PyObject *api)
{
    return PyBool_FromLong(dlpack_knows_api(api));
}

PyMethodDef operand_methods[] = {
    {"inspect", inspect, METH_O},
    {"set_tables", set_tables, METH_VARARGS},
    {"knows_api", knows_api, METH_O},
    {nullptr},
};
