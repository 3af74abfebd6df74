"""Decides where a call runs, and whose arrays its results are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import prod
from typing import Any

from . import _core
from ._containers import plain_arrays
from ._frameworks import NUMPY, Framework, WithStreams
from ._kinds import KINDS
from ._layouts import Layout

_MOST_CONSTANTS = 16


def _is_on_host(layout: Layout) -> bool:
    return layout.gpu == _core.ON_HOST


def _device_name(gpu: int) -> str:
    return "the CPU" if gpu == _core.ON_HOST else f"cuda:{gpu}"


def _order(positions: list[int], operands: tuple[Any, ...], stream: int) -> None:
    for position in positions:
        for array in plain_arrays(operands[position]):
            framework = KINDS[type(array)].framework
            assert framework
            framework.order(array, stream)


@dataclass(frozen=True)
class Placement:
    gpu: int  # where the work runs
    leader: Layout  # the array whose framework and device new results take
    foreign: list[int]  # the operands on the GPU that the stream's own order does not protect
    copies: bool  # some operands go between the host and the GPU

    @staticmethod
    def choose(layouts: Sequence[Layout], input_count: int, device: str | None) -> "Placement":
        """`layouts` has the inputs, then the caller's outputs."""
        arrays = [array for layout in layouts for array in layout.arrays()]
        leader = min(
            arrays,
            key=lambda each: (_is_on_host(each), each.framework is NUMPY),
            default=Layout(0, ()),
        )
        follows = device is None or (device in ("auto", "cuda") and not _is_on_host(leader))
        gpu = leader.gpu if follows else _core.gpu_named(str(device))
        for position, layout in enumerate(layouts):
            for array in layout.arrays():
                is_constant = len(array.shape) <= 1 and prod(array.shape) <= _MOST_CONSTANTS
                may_move = device is not None or (is_constant and position < input_count)
                if array.gpu != gpu and not (_is_on_host(array) and may_move):
                    raise ValueError(
                        f"expected every array on {_device_name(gpu)}, got one of shape "
                        f"{array.shape} on {_device_name(array.gpu)}"
                    )
        native = leader.framework if isinstance(leader.framework, WithStreams) else None
        foreign = [
            position
            for position, layout in enumerate(layouts)
            if any(not _is_on_host(a) and a.framework is not native for a in layout.arrays())
        ]
        return Placement(gpu, leader, foreign, any(array.gpu != gpu for array in arrays))

    @property
    def streams(self) -> WithStreams | None:
        """The framework on whose current stream the work is queued; None for weft's own."""
        framework: Framework = self.leader.framework
        on_gpu = not _is_on_host(self.leader)
        return framework if on_gpu and isinstance(framework, WithStreams) else None

    def as_run(self, layout: Layout) -> Layout:
        """An array that is copied to the GPU is packed there. A batch's strides select no plan."""
        if layout.images:
            return layout.packed()._replace(gpu=self.gpu)
        return layout if layout.gpu == self.gpu else layout.packed()._replace(gpu=self.gpu)

    def allocator(self, element: int, shape: tuple[int, ...]) -> Callable[[], Any]:
        return self.leader.framework.allocator(element, shape, self.leader.gpu)

    def order(self) -> Callable[[tuple[Any, ...], int], None] | None:
        return partial(_order, self.foreign) if self.foreign else None
