"""What a call takes beside plain arrays."""

from collections.abc import Iterable
from typing import Any

from ._elements import Type, dtype_of, element_of, is_aligned


class Batch:
    """Images of one type and channel count, each of its own size, to work on in one launch.

    The images are borrowed. Element-wise operations keep the sizes, and `resize` makes a stack."""

    __slots__ = ("images",)

    def __init__(self, images: Iterable[Any]) -> None:
        self.images = tuple(images)

    def __repr__(self) -> str:
        return f"<weft.Batch of {len(self.images)} images>"


class Records:
    """Structured elements in a framework that has none, such as PyTorch.

    `data` is an array of uint8 whose last axis holds the bytes of one element of `dtype`."""

    __slots__ = ("data", "dtype")

    def __init__(self, data: Any, dtype: Type) -> None:
        self.data = data
        self.dtype = dtype_of(element_of(dtype))
        if not is_aligned(self.dtype):
            raise TypeError("only NumPy's records may be unaligned: make the dtype with align=True")

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.data.shape[:-1])

    def __getitem__(self, index: int | slice) -> "Records":
        return Records(self.data[index], self.dtype)

    def __repr__(self) -> str:
        return f"<weft.Records of shape {self.shape}, {self.dtype}>"


def plain_arrays(array: Any) -> list[Any]:
    """The frameworks' own arrays beneath an argument."""
    if isinstance(array, Batch):
        return [plain for image in array.images for plain in plain_arrays(image)]
    return plain_arrays(array.data) if isinstance(array, Records) else [array]
