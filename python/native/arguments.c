#include "arguments.h"

/* Each item of a key starts with a mark, which says how much follows. */
enum mark { MARK_ARRAY, MARK_NONE, MARK_BOOL, MARK_INT, MARK_FLOAT, MARK_OBJECT, MARK_ITEMS };

static bool reserve(void *items, int *capacity, int count, size_t size)
{
    if (count <= *capacity)
        return true;
    void *memory;
    memcpy((void *)&memory, items, sizeof memory);
    memory = count < INT_MAX / 4 ? PyMem_Realloc(memory, (size_t)(2 * count + 2) * size) : nullptr;
    if (!memory)
        return PyErr_NoMemory();
    memcpy(items, (void *)&memory, sizeof memory);
    *capacity = 2 * count + 2;
    return true;
}

static bool add_words(struct arguments *arguments, const int64_t *words, int count)
{
    enum { FIRST_ROOM = 24 };
    int needed = arguments->word_count + count;
    if (!reserve((void *)&arguments->words, &arguments->word_capacity,
                 needed < FIRST_ROOM ? FIRST_ROOM : needed, sizeof *words))
        return false;
    memcpy(arguments->words + arguments->word_count, words, (size_t)count * sizeof *words);
    arguments->word_count = needed;
    return true;
}

static bool add_pair(struct arguments *arguments, int64_t first, int64_t second)
{
    return add_words(arguments, (int64_t[]){first, second}, 2);
}

static bool add_object(struct arguments *arguments, PyObject *object)
{
    if (!arguments->objects)
        arguments->objects = PyList_New(0);
    return arguments->objects && !PyList_Append(arguments->objects, object);
}

static bool add_shape(struct arguments *arguments, const struct operand *operand)
{
    const weft_view *view = &operand->view;
    int64_t head[] = {MARK_ARRAY, element_of(view), view->rank, operand->image_count};
    bool done = add_words(arguments, head, 4) && add_words(arguments, view->shape, view->rank);
    for (int i = 0; done && i < operand->image_count; i++)
        done = add_shape(arguments, &operand->images[i]);
    return done;
}

struct operand *arguments_append(struct arguments *arguments)
{
    if (!reserve((void *)&arguments->operands, &arguments->capacity, arguments->count + 1,
                 sizeof *arguments->operands))
        return nullptr;
    return memset(&arguments->operands[arguments->count++], 0, sizeof *arguments->operands);
}

static bool add_sequence(struct arguments *arguments, PyObject *sequence)
{
    Py_ssize_t count = PySequence_Size(sequence);
    bool done = count >= 0 && add_pair(arguments, (intptr_t)Py_TYPE(sequence), count);
    for (Py_ssize_t i = 0; done && i < count; i++) {
        PyObject *item = PySequence_GetItem(sequence, i);
        done = item && arguments_add(arguments, item);
        Py_XDECREF(item);
    }
    return done;
}

/* Through its items, since a subclass may have an order of its own. */
static bool add_dictionary(struct arguments *arguments, PyObject *dictionary)
{
    if (PyDict_Size(dictionary) == 0)
        return add_pair(arguments, (intptr_t)Py_TYPE(dictionary), 0);
    PyObject *items = PyMapping_Items(dictionary);
    Py_ssize_t count = items ? PyList_Size(items) : 0;
    bool done = items && add_pair(arguments, (intptr_t)Py_TYPE(dictionary), count);
    for (Py_ssize_t i = 0; done && i < count; i++) {
        PyObject *pair = PyList_GetItem(items, i);
        done = add_object(arguments, PyTuple_GetItem(pair, 0)) &&
               arguments_add(arguments, PyTuple_GetItem(pair, 1));
    }
    Py_XDECREF(items);
    return done;
}

static bool add_items(struct arguments *arguments, PyObject *tree, bool is_dictionary)
{
    if (Py_EnterRecursiveCall(" in the arguments of a plan"))
        return false;
    bool done = add_words(arguments, (int64_t[]){MARK_ITEMS}, 1) &&
                (is_dictionary ? add_dictionary(arguments, tree) : add_sequence(arguments, tree));
    Py_LeaveRecursiveCall();
    return done;
}

/* The type counts too, since 1, 1.0 and True are equal. */
static bool add_constant(struct arguments *arguments, PyObject *object, const struct kind *kind)
{
    PyObject *converted = kind_converted(kind, object);
    bool done = converted && add_pair(arguments, MARK_OBJECT, (intptr_t)Py_TYPE(object)) &&
                add_object(arguments, converted);
    Py_XDECREF(converted);
    return done;
}

static bool add_by_kind(struct arguments *arguments, PyObject *object)
{
    struct kind kind;
    if (!kind_of(object, &kind))
        return false;
    if (kind.reading <= READ_BATCH) {
        struct operand *operand = arguments_append(arguments);
        return operand && operand_read_as(operand, object, &kind, arguments->at_outputs) &&
               add_shape(arguments, operand);
    }
    if (kind.reading == READ_VALUE)
        return arguments->has_values = true;
    return kind.reading == READ_CONSTANT ? add_constant(arguments, object, &kind)
                                         : add_items(arguments, object, kind.reading == READ_DICT);
}

bool arguments_add(struct arguments *arguments, PyObject *tree)
{
    if (tree == Py_None)
        return add_pair(arguments, MARK_NONE, 0);
    if (PyBool_Check(tree))
        return add_pair(arguments, MARK_BOOL, tree == Py_True);
    if (PyFloat_CheckExact(tree)) {
        int64_t bits;
        memcpy(&bits, &(double){PyFloat_AsDouble(tree)}, sizeof bits);
        return add_pair(arguments, MARK_FLOAT, bits);
    }
    if (PyLong_CheckExact(tree)) {
        int overflow;
        long long integer = PyLong_AsLongLongAndOverflow(tree, &overflow);
        if (!overflow)
            return add_pair(arguments, MARK_INT, integer);
    }
    return add_by_kind(arguments, tree);
}

struct extent {
    uintptr_t begin, end;
};

static struct extent extent_of(const weft_view *view)
{
    struct extent extent = {(uintptr_t)view->data,
                            (uintptr_t)view->data + weft_view_element_size(view)};
    for (int axis = 0; axis < view->rank; axis++)
        *(view->strides[axis] < 0 ? &extent.begin : &extent.end) +=
            (uintptr_t)(view->shape[axis] - 1) * (uintptr_t)view->strides[axis];
    return extent;
}

/* With the layouts, the distance between two views settles whether they share any byte. */
static bool add_overlaps(struct arguments *arguments, int output)
{
    const weft_view *view = &arguments->operands[output].view;
    struct extent own = extent_of(view);
    bool done = true;
    for (int other = 0; done && other < output; other++) {
        const weft_view *near = &arguments->operands[other].view;
        struct extent theirs = extent_of(near);
        if (own.begin < theirs.end && theirs.begin < own.end)
            done = add_pair(arguments, output, other) &&
                   add_pair(arguments, 0, (int64_t)((uintptr_t)view->data - (uintptr_t)near->data));
    }
    return done;
}

static bool add_home(struct arguments *arguments, const struct operand *operand)
{
    bool done = add_pair(arguments, (intptr_t)operand->framework, gpu_of(operand->view.device));
    for (int i = 0; done && i < operand->image_count; i++)
        done = add_home(arguments, &operand->images[i]);
    return done;
}

bool arguments_add_placement(struct arguments *arguments, int first_output)
{
    bool done = add_pair(arguments, stream_threads(), first_output);
    for (int i = 0; done && i < arguments->count; i++) {
        const struct operand *operand = &arguments->operands[i];
        done = add_home(arguments, operand) &&
               add_words(arguments, operand->view.strides, operand->view.rank);
    }
    for (int i = first_output; done && i < arguments->count; i++)
        done = add_overlaps(arguments, i);
    return done;
}

PyObject *arguments_take_key(struct arguments *arguments)
{
    PyObject *key = PyBytes_FromStringAndSize(
        (const char *)arguments->words, (Py_ssize_t)(arguments->word_count * sizeof(int64_t)));
    arguments->word_count = 0;
    if (!key || !arguments->objects)
        return key;
    PyObject *whole = add_object(arguments, key) ? PyList_AsTuple(arguments->objects) : nullptr;
    Py_CLEAR(arguments->objects);
    Py_DECREF(key);
    return whole;
}

void arguments_release(struct arguments *arguments)
{
    for (int i = 0; i < arguments->count; i++)
        operand_release(&arguments->operands[i]);
    PyMem_Free(arguments->operands);
    PyMem_Free(arguments->words);
    Py_XDECREF(arguments->objects);
}
