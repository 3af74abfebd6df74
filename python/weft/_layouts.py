"""Descriptions of arrays, without the arrays."""

from typing import Any, NamedTuple

from . import _core
from ._frameworks import NUMPY, Framework


class Layout(NamedTuple):
    element: int
    shape: tuple[int, ...]
    strides: tuple[int, ...] | None = None  # None: packed
    address: int = 0
    images: tuple["Layout", ...] = ()  # of a batch, which has no shape of its own
    gpu: int = _core.ON_HOST
    framework: Framework = NUMPY

    @staticmethod
    def from_fields(fields: tuple[Any, ...]) -> "Layout":
        layout = Layout(*fields)
        return layout._replace(images=tuple(map(Layout.from_fields, layout.images)))

    @staticmethod
    def of(array: object) -> "Layout":
        return Layout.from_fields(_core.inspect(array))

    def packed(self) -> "Layout":
        images = tuple(image.packed() for image in self.images)
        return self._replace(strides=None, address=0, images=images)

    def arrays(self) -> tuple["Layout", ...]:
        return self.images or (self,)
