"""What weft runs on."""

from typing import NamedTuple

from . import _core


class Device(NamedTuple):
    name: str  # as `device=` takes it
    model: str
    memory: int  # bytes
    processors: int
    features: str  # such as "avx2" or "sm_90"
    problem: str | None  # why it cannot run pipelines


class Counters(NamedTuple):
    kernels_launched: int  # on the CPU, passes over memory
    kernels_compiled: int
    kernels_loaded: int  # from the cache on disk
    plans_made: int
    bytes_kept: int


def devices() -> list[Device]:
    """The CPU, then each GPU. This starts CUDA, which a process that is forked later cannot use."""
    gpus = [Device(f"cuda:{gpu}", *_core.describe_device(gpu)) for gpu in range(_core.gpu_count())]
    return [Device("cpu", *_core.describe_device(_core.ON_HOST)), *gpus]


def set_threads(count: int | None) -> None:
    """Sets the most threads that a call uses on the CPU. None, the default, is all of them."""
    if count is not None and count < 1:
        raise ValueError(f"expected 1 thread or more, or None, got {count}")
    _core.set_threads(count or 0)


def counters() -> Counters:
    """Totals for this process."""
    return Counters(*_core.counters())


def trim() -> None:
    """Gives back the scratch and staging memory that weft keeps for reuse."""
    _core.trim()
