#include "dlpack.h"

#include <arrow/c/dlpack_abi.h>

static const char api_name[] = "dlpack_exchange_api";

static weft_type type_of(DLDataType type)
{
    static const uint8_t codes[WEFT_RECORD] = {
        [WEFT_BOOL] = kDLBool,   [WEFT_U8] = kDLUInt,      [WEFT_I8] = kDLInt,
        [WEFT_U16] = kDLUInt,    [WEFT_I16] = kDLInt,      [WEFT_U32] = kDLUInt,
        [WEFT_I32] = kDLInt,     [WEFT_U64] = kDLUInt,     [WEFT_I64] = kDLInt,
        [WEFT_F16] = kDLFloat,   [WEFT_BF16] = kDLBfloat,  [WEFT_F32] = kDLFloat,
        [WEFT_F64] = kDLFloat,   [WEFT_CI16] = UINT8_MAX,  [WEFT_CI32] = UINT8_MAX,
        [WEFT_CI64] = UINT8_MAX, [WEFT_CF32] = kDLComplex, [WEFT_CF64] = kDLComplex};
    for (weft_type each = WEFT_BOOL; each < WEFT_RECORD && type.lanes == 1; each++)
        if (codes[each] == type.code && 8 * weft_type_size(each) == type.bits)
            return each;
    return WEFT_NO_TYPE;
}

static bool check_tensor(const DLTensor *tensor, weft_type type, bool on_gpu)
{
    DLDeviceType kind = tensor->device.device_type;
    if (!on_gpu && kind != kDLCPU && kind != kDLCUDAHost)
        PyErr_Format(PyExc_TypeError,
                     "expected an array on the CPU or an NVIDIA GPU, got DLPack's device type %d",
                     (int)kind);
    else if (!type)
        PyErr_Format(PyExc_TypeError, "weft has no type for DLPack's code %d with %d x %d bits",
                     tensor->dtype.code, tensor->dtype.lanes, tensor->dtype.bits);
    else if (tensor->ndim > WEFT_MAX_RANK)
        PyErr_Format(PyExc_ValueError, "expected at most %d axes, got %d", WEFT_MAX_RANK,
                     tensor->ndim);
    else
        return true;
    return false;
}

static bool read_tensor(const DLTensor *tensor, weft_view *view)
{
    DLDevice device = tensor->device;
    bool on_gpu = device.device_type == kDLCUDA || device.device_type == kDLCUDAManaged;
    *view = (weft_view){
        .data = (void *)((uintptr_t)tensor->data + tensor->byte_offset),
        .device = device_at(on_gpu ? device.device_id : ON_HOST),
        .type = type_of(tensor->dtype),
        .rank = tensor->ndim,
    };
    if (!check_tensor(tensor, view->type, on_gpu))
        return false;
    /* CuPy divides negative strides as unsigned numbers, which a product that wraps undoes. */
    uint64_t size = weft_type_size(view->type), packed = 1;
    for (int axis = view->rank - 1; axis >= 0; axis--) {
        view->shape[axis] = tensor->shape[axis];
        view->strides[axis] =
            (int64_t)(size * (tensor->strides ? (uint64_t)tensor->strides[axis] : packed));
        packed *= (uint64_t)tensor->shape[axis];
    }
    return true;
}

bool dlpack_read_capsule(PyObject *capsule, weft_view *view, bool *read_only)
{
    if (!PyCapsule_IsValid(capsule, "dltensor_versioned")) {
        const DLManagedTensor *managed = PyCapsule_GetPointer(capsule, "dltensor");
        return managed && read_tensor(&managed->dl_tensor, view);
    }
    const DLManagedTensorVersioned *managed = PyCapsule_GetPointer(capsule, "dltensor_versioned");
    if (managed->version.major != DLPACK_MAJOR_VERSION)
        return PyErr_Format(PyExc_TypeError, "expected DLPack %d, got DLPack %u",
                            DLPACK_MAJOR_VERSION, managed->version.major);
    *read_only = managed->flags & (DLPACK_FLAG_BITMASK_READ_ONLY | DLPACK_FLAG_BITMASK_IS_COPIED);
    return read_tensor(&managed->dl_tensor, view);
}

bool dlpack_knows_api(PyObject *api)
{
    if (!PyCapsule_IsValid(api, api_name))
        return false;
    const DLPackExchangeAPI *table = PyCapsule_GetPointer(api, api_name);
    return table->header.version.major == DLPACK_MAJOR_VERSION &&
           table->dltensor_from_py_object_no_sync;
}

/* PyTorch's own error is a RuntimeError, whose first line is followed by a trace of C++. */
static bool raise_unreadable(void)
{
    PyObject *kind, *error, *trace;
    PyErr_Fetch(&kind, &error, &trace);
    PyObject *message = error ? PyObject_Str(error) : nullptr;
    PyObject *lines = message ? PyObject_CallMethod(message, "partition", "s", "\n") : nullptr;
    PyErr_Format(PyExc_TypeError, "expected a dense tensor with memory of its own: %V",
                 lines ? PyTuple_GetItem(lines, 0) : nullptr, "it cannot be exported");
    Py_XDECREF(lines);
    Py_XDECREF(message);
    Py_XDECREF(kind);
    Py_XDECREF(error);
    Py_XDECREF(trace);
    return false;
}

bool dlpack_read_tensor(PyObject *api, PyObject *tensor, weft_view *view)
{
    const DLPackExchangeAPI *table = PyCapsule_GetPointer(api, api_name);
    DLTensor borrowed;
    if (!table || table->dltensor_from_py_object_no_sync(tensor, &borrowed))
        return raise_unreadable();
    return read_tensor(&borrowed, view);
}

bool dlpack_current_stream(PyObject *api, long gpu, void **stream)
{
    const DLPackExchangeAPI *table = PyCapsule_GetPointer(api, api_name);
    return table && !table->current_work_stream(kDLCUDA, (int32_t)gpu, stream);
}
