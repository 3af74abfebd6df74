/* Builds and reads bundles. */
#include "operand.h"

static bool read_port(PyObject *tuple, weft_port *port)
{
    const char *axes;
    PyObject *layout, *images;
    if (!PyArg_ParseTuple(tuple, "zOs", &port->name, &layout, &axes) ||
        !layout_read(layout, &port->layout, &images))
        return false;
    strncpy(port->layout.axes, axes, WEFT_MAX_RANK);
    return !PyObject_IsTrue(images) ||
           PyErr_Format(PyExc_ValueError, "a bundle cannot describe a batch of mixed sizes");
}

/* The caller frees its inputs, even after a failure. */
static bool read_program(PyObject *tuple, weft_bundle_program *program)
{
    PyObject *given;
    if (!PyArg_ParseTuple(tuple, "ssO!", &program->name, &program->text, &PyTuple_Type, &given))
        return false;
    program->input_count = (int)PyTuple_Size(given);
    weft_port *inputs = PyMem_Calloc((size_t)program->input_count, sizeof *inputs);
    program->inputs = inputs;
    if (!inputs)
        return PyErr_NoMemory();
    bool done = true;
    for (int i = 0; done && i < program->input_count; i++)
        done = read_port(PyTuple_GetItem(given, i), &inputs[i]);
    return done;
}

static PyObject *built(const weft_bundle_program *programs, int count, const char *architectures)
{
    weft_error error;
    weft_bundle *bundle;
    PyThreadState *thread = PyEval_SaveThread();
    weft_status status = weft_bundle_build(&bundle, programs, count, architectures, &error);
    PyEval_RestoreThread(thread);
    if (status)
        return raise_status(status, error.message);
    const weft_bundle_contents *contents = weft_bundle_describe(bundle);
    PyObject *bytes = PyBytes_FromStringAndSize(contents->bytes, (Py_ssize_t)contents->size);
    weft_bundle_destroy(bundle);
    return bytes;
}

static PyObject *build_bundle(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *given;
    const char *architectures;
    if (!PyArg_ParseTuple(arguments, "O!s", &PyTuple_Type, &given, &architectures))
        return nullptr;
    int count = (int)PyTuple_Size(given);
    weft_bundle_program *programs = PyMem_Calloc((size_t)count, sizeof *programs);
    if (!programs)
        return PyErr_NoMemory();
    bool ready = true;
    for (int i = 0; ready && i < count; i++)
        ready = read_program(PyTuple_GetItem(given, i), &programs[i]);
    PyObject *bytes = ready ? built(programs, count, architectures) : nullptr;
    for (int i = 0; i < count; i++)
        PyMem_Free((void *)programs[i].inputs);
    PyMem_Free(programs);
    return bytes;
}

static PyObject *rebuild_bundle(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *path, *architectures;
    if (!PyArg_ParseTuple(arguments, "yz", &path, &architectures))
        return nullptr;
    weft_error error;
    weft_bundle *old;
    if (weft_bundle_open_programs(&old, path, &error))
        return raise_status(error.status, error.message);
    const weft_bundle_contents *contents = weft_bundle_describe(old);
    PyObject *bytes = built(contents->programs, contents->program_count,
                            architectures ? architectures : contents->architectures);
    weft_bundle_destroy(old);
    return bytes;
}

static PyObject *roles_by_input(const weft_bundle_program *program)
{
    PyObject *roles = PyDict_New();
    for (int i = 0; roles && i < program->input_count; i++) {
        const weft_port *input = &program->inputs[i];
        PyObject *pair = Py_BuildValue("zs", input->name, input->layout.axes);
        if (!pair || PyDict_SetItem(roles, PyTuple_GetItem(pair, 0), PyTuple_GetItem(pair, 1)))
            Py_CLEAR(roles);
        Py_XDECREF(pair);
    }
    return roles;
}

static PyObject *programs_of(const weft_bundle_contents *contents)
{
    PyObject *programs = PyTuple_New(contents->program_count);
    for (int i = 0; programs && i < contents->program_count; i++) {
        const weft_bundle_program *each = &contents->programs[i];
        PyObject *program = Py_BuildValue("ssN", each->name, each->text, roles_by_input(each));
        if (!program || PyTuple_SetItem(programs, i, program))
            Py_CLEAR(programs);
    }
    return programs;
}

static void destroy_bundle(PyObject *capsule)
{
    weft_bundle_destroy(PyCapsule_GetPointer(capsule, "weft_bundle"));
}

static PyObject *read_bundle(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *bytes;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "y#", &bytes, &size))
        return nullptr;
    weft_error error;
    weft_bundle *bundle;
    if (weft_bundle_from_bytes(&bundle, bytes, (size_t)size, &error))
        return raise_status(error.status, error.message);
    PyObject *capsule = PyCapsule_New(bundle, "weft_bundle", destroy_bundle);
    if (!capsule) {
        weft_bundle_destroy(bundle);
        return nullptr;
    }
    const weft_bundle_contents *contents = weft_bundle_describe(bundle);
    return Py_BuildValue("NsN", capsule, contents->architectures, programs_of(contents));
}

weft_stream *bundle_stream(PyObject *capsule, long gpu)
{
    const weft_bundle *bundle = PyCapsule_GetPointer(capsule, "weft_bundle");
    if (!bundle)
        return nullptr;
    weft_error error;
    weft_stream *stream;
    weft_stream_options options = {.threads = stream_threads()};
    PyThreadState *thread = PyEval_SaveThread();
    weft_status status = weft_stream_create(&stream, device_at(gpu), &options, &error);
    if (!status)
        status = weft_bundle_load(bundle, stream, nullptr, &error);
    if (status)
        weft_stream_destroy(stream);
    PyEval_RestoreThread(thread);
    return status ? (weft_stream *)raise_status(status, error.message) : stream;
}

PyMethodDef bundle_methods[] = {
    {"build_bundle", build_bundle, METH_VARARGS},
    {"rebuild_bundle", rebuild_bundle, METH_VARARGS},
    {"read_bundle", read_bundle, METH_VARARGS},
    {nullptr},
};
