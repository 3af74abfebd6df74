"""Each operation's cases. A case's answer comes from NumPy, SciPy, Pillow or OpenCV.

A function marked `@covers` yields the cases of the operations that it names, one name at a time."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

SOURCES = defaultdict(list)


@dataclass
class Case:
    arguments: tuple
    options: dict
    expected: object = None  # an array, or a tuple with one for each part
    absolute: float = 0
    relative: float = 0

    def gives(self, expected, absolute=0, relative=0):
        return replace(self, expected=expected, absolute=absolute, relative=relative)

    def __str__(self):
        def brief(given):
            return f"{given.dtype}{list(given.shape)}" if isinstance(given, np.ndarray) else given

        named = [f"{name}={brief(given)}" for name, given in self.options.items()]
        return ", ".join([*(str(brief(given)) for given in self.arguments), *named])


def call(*arguments, **options):
    return Case(arguments, options)


def covers(*names):
    def register(source):
        for name in names:
            SOURCES[name].append(source)
        return source

    return register


def saturated(exact, dtype):
    """From f64, with ties to even."""
    limits = np.iinfo(dtype)
    return np.clip(np.rint(exact), limits.min, limits.max).astype(dtype)
