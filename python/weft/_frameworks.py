"""How each framework's arrays are read, made and ordered. No framework is imported here before one
of its arrays is seen.

A result's memory comes from its own framework's allocator, and the work is queued on that
framework's current stream. The framework's own rules then keep inputs and results alive."""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Any

import numpy

from . import _core
from ._containers import Records
from ._elements import NAMED, dtype_of, framework_name

Shape = tuple[int, ...]
Allocator = Callable[[], Any]

_DLPACK_VERSION = (1, 0)
_LEGACY_STREAM = 1


class Framework:
    """Any producer of DLPack. It has no known stream, so calls on a GPU wait for their work."""

    is_writable = True
    # Called with each array that a run has written for the caller.
    mark_written: Callable[[Any], None] | None = None

    def export(self, array: Any) -> Any:
        try:
            return array.__dlpack__(max_version=_DLPACK_VERSION)
        except TypeError:
            return array.__dlpack__()

    def order(self, array: Any, stream: int) -> None:
        """Puts the work that writes the array before what `stream` is given next."""
        if array.__dlpack_device__()[0] not in (1, 3):  # the host's memory, plain or pinned
            array.__dlpack__(stream=stream or _LEGACY_STREAM)

    def stream_source(self, gpu: int) -> Any:
        """How the extension finds the current stream: a function or an exchange API, or None."""
        return None

    def current_stream(self, gpu: int) -> int | None:
        return None

    def allocator(self, element: int, shape: Shape, gpu: int) -> Allocator:
        if gpu != _core.ON_HOST:
            raise TypeError("weft cannot make this kind of array on a GPU: give one as out=")
        return partial(numpy.empty, shape, dtype_of(element))


class NumPy(Framework):
    def order(self, array: Any, stream: int) -> None:
        pass


class _WithoutRecords(Framework):
    def plain_allocator(self, element: int, shape: Shape, gpu: int) -> Allocator:
        raise NotImplementedError

    def allocator(self, element: int, shape: Shape, gpu: int) -> Allocator:
        if framework_name(element):
            return self.plain_allocator(element, shape, gpu)
        dtype = dtype_of(element)
        new_bytes = self.plain_allocator(NAMED["u8"], (*shape, dtype.itemsize), gpu)
        return lambda: Records(new_bytes(), dtype)


class WithStreams(_WithoutRecords):
    """One with a current stream, and an allocator that recycles memory in its order."""

    def stream_source(self, gpu: int) -> Any:
        return partial(self.current_stream, gpu)

    def new_scratch(self, gpu: int, size: int, capturing: bool) -> Any:
        return self.plain_allocator(NAMED["u8"], (size,), gpu)()


class Torch(WithStreams):
    def __init__(self) -> None:
        self.torch = import_module("torch")
        api = getattr(self.torch.Tensor, "__dlpack_c_exchange_api__", None)
        self.api = api if _core.knows_api(api) else None
        self.mark_written = self.torch.autograd.graph.increment_version

    def checked(self, tensor: Any) -> Any:
        """Refuses what DLPack would drop without a word."""
        if tensor.requires_grad and self.torch.is_grad_enabled():
            raise ValueError("weft computes no gradients, and the tensor requires one: detach() it")
        if tensor.is_conj() or tensor.is_neg():
            raise ValueError("the tensor's sign is lazy: use resolve_conj().resolve_neg()")
        return tensor

    def export(self, array: Any) -> Any:
        return self.torch.utils.dlpack.to_dlpack(self.checked(array))

    def order(self, array: Any, stream: int) -> None:
        if array.is_cuda:
            self.torch.cuda.current_stream(array.device).synchronize()

    def stream_source(self, gpu: int) -> Any:
        return self.api or super().stream_source(gpu)

    def current_stream(self, gpu: int) -> int:
        return int(self.torch.cuda.current_stream(gpu).cuda_stream)

    def plain_allocator(self, element: int, shape: Shape, gpu: int) -> Allocator:
        device = self.torch.device("cpu" if gpu == _core.ON_HOST else f"cuda:{gpu}")
        dtype = getattr(self.torch, str(framework_name(element)))
        return partial(self.torch.empty, shape, dtype=dtype, device=device)


class CuPy(WithStreams):
    def __init__(self) -> None:
        self.cupy = import_module("cupy")
        self.captured_scratch: list[Any] = []

    def export(self, array: Any) -> Any:
        return array.__dlpack__(stream=-1, max_version=_DLPACK_VERSION)

    def order(self, array: Any, stream: int) -> None:
        self.cupy.cuda.get_current_stream(array.device.id).synchronize()

    def current_stream(self, gpu: int) -> int:
        return int(self.cupy.cuda.get_current_stream(gpu).ptr)

    def plain_allocator(self, element: int, shape: Shape, gpu: int) -> Allocator:
        new = partial(self.cupy.ndarray, shape, dtype_of(element))
        cuda = self.cupy.cuda
        current_gpu = cuda.runtime.getDevice

        def allocate() -> Any:
            if current_gpu() == gpu:
                return new()
            with cuda.Device(gpu):
                return new()

        return allocate

    def new_scratch(self, gpu: int, size: int, capturing: bool) -> Any:
        scratch = super().new_scratch(gpu, size, capturing)
        # Unlike PyTorch's, this pool would hand out memory that a graph still uses.
        if capturing:
            self.captured_scratch.append(scratch)
        return scratch


class Jax(_WithoutRecords):
    """JAX shows no stream, so its arrays are waited for, and so is the work on them."""

    is_writable = False

    def __init__(self) -> None:
        self.jax = import_module("jax")
        self.maker = cache(self._maker)

    def export(self, array: Any) -> Any:
        if len(array.devices()) > 1:
            raise ValueError("expected an array on one device, got a sharded one")
        return array.block_until_ready().__dlpack__()

    def order(self, array: Any, stream: int) -> None:
        pass

    def _maker(self, gpu: int) -> Any:
        jax = self.jax
        if gpu == _core.ON_HOST:
            device = jax.local_devices(backend="cpu")[0]
        else:
            device = next(d for d in jax.local_devices(backend="gpu") if d.local_hardware_id == gpu)
        # A compiled function's result is a buffer that nothing else shares, so it can be written.
        return jax.jit(
            lambda shape, dtype: jax.numpy.empty(shape, dtype),
            static_argnums=(0, 1),
            out_shardings=jax.sharding.SingleDeviceSharding(device),
        )

    def plain_allocator(self, element: int, shape: Shape, gpu: int) -> Allocator:
        dtype = dtype_of(element)
        new = partial(self.maker(gpu), shape, dtype)

        def new_of_64_bits() -> Any:
            with self.jax.enable_x64(True):
                return new()

        return new if dtype.itemsize < 8 else new_of_64_bits


NUMPY = NumPy()
DLPACK = Framework()
