/* Views of DLPack tensors. They are borrowed: a capsule is left unused, so that its own destructor
 * calls the deleter. */
#ifndef WEFT_PYTHON_DLPACK_H
#define WEFT_PYTHON_DLPACK_H

#include "core.h"

bool dlpack_read_capsule(PyObject *capsule, weft_view *view, bool *read_only);

/* `api` is the __dlpack_c_exchange_api__ of the tensor's type. */
bool dlpack_read_tensor(PyObject *api, PyObject *tensor, weft_view *view);
bool dlpack_current_stream(PyObject *api, long gpu, void **stream);
/* Whether those two can use it. */
bool dlpack_knows_api(PyObject *api);

#endif
