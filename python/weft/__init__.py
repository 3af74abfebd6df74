"""Image, signal and parallel primitives, fused, on NVIDIA GPUs and CPUs.

    @weft.plan
    def edges(photo):
        return photo.gray().gaussian(5).gradient_magnitude() > 100

    mask = edges(photo)  # NumPy, PyTorch, CuPy or JAX in; the same kind out, on the same device

Every operation is a function, which runs at once on arrays, and a method of `Value`."""

from . import _core, _functions
from ._bundle import Bundle
from ._containers import Batch, Records
from ._core import DeviceError
from ._devices import Counters, Device, counters, devices, set_threads, trim
from ._functions import *  # noqa: F403
from ._plan import Plan, plan, run
from ._value import Parts, Value, finish, placeholder, record, value

__version__ = _core.VERSION

OPERATIONS = tuple(_functions.__all__)
"""The name of every operation."""

__all__ = [
    "OPERATIONS",
    "Batch",
    "Bundle",
    "Counters",
    "Device",
    "DeviceError",
    "Parts",
    "Plan",
    "Records",
    "Value",
    "counters",
    "devices",
    "finish",
    "placeholder",
    "plan",
    "record",
    "run",
    "set_threads",
    "trim",
    "value",
]
__all__ += _functions.__all__
