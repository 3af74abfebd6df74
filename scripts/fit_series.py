#!/usr/bin/env python3
"""Prints the polynomials of src/math/series.h. Needs mpmath."""

from collections.abc import Callable
from typing import NamedTuple

import mpmath as mp
import numpy as np

mp.mp.dps = 80


class Series(NamedTuple):
    name: str
    formula: str
    function: Callable[[mp.mpf], mp.mpf]
    interval: tuple[float, float]
    terms: tuple[int, int]  # for f32 and f64


def of_square(function: Callable[[mp.mpf], mp.mpf]) -> Callable[[mp.mpf], mp.mpf]:
    return lambda square: function(mp.sqrt(square))


def scaled_erfc(centred: mp.mpf) -> mp.mpf:
    x = 2 * (centred + 0.5) / (0.5 - centred)
    return (x + 2) * mp.exp(x * x) * mp.erfc(x)


ALL = [
    Series(
        "exp",
        "(exp(x) - 1 - x) / x^2",
        lambda x: (mp.expm1(x) - x) / x**2,
        (-0.3467, 0.3468),
        (5, 11),
    ),
    Series(
        "log",
        "(log(1 + x) - x) / x^2",
        lambda x: (mp.log1p(x) - x) / x**2,
        (-0.293, 0.4143),
        (9, 21),
    ),
    Series(
        "long_log",
        "(2 arctanh(x / 2) - x - x^3 / 12) / x^5, given x^2",
        of_square(lambda x: (2 * mp.atanh(x / 2) - x - x**3 / 12) / x**5),
        (0, 0.1178),
        (3, 8),
    ),
    Series(
        "sinh",
        "(sinh(x) - x) / x^3, given x^2",
        of_square(lambda x: (mp.sinh(x) - x) / x**3),
        (0, 1),
        (4, 7),
    ),
    Series(
        "sin",
        "(sin(x) - x) / x^3, given x^2",
        of_square(lambda x: (mp.sin(x) - x) / x**3),
        (0, 0.625),
        (4, 7),
    ),
    Series(
        "cos",
        "(cos(x) - 1) / x^2, given x^2",
        of_square(lambda x: (mp.cos(x) - 1) / x**2),
        (0, 0.625),
        (4, 7),
    ),
    Series(
        "arctan",
        "(arctan(x) - x) / x^3, given x^2",
        of_square(lambda x: (mp.atan(x) - x) / x**3),
        (0, 1),
        (9, 21),
    ),
    Series(
        "erf", "erf(x) / x - 1, given x^2", of_square(lambda x: mp.erf(x) / x - 1), (0, 1), (7, 13)
    ),
    Series(
        "erfc",
        "(x + 2) exp(x^2) erfc(x), given x / (x + 2) - 1 / 2",
        scaled_erfc,
        (-0.5, 0.434),
        (11, 25),
    ),
]


def main() -> None:
    for series in ALL:
        print(f"/* {series.formula} */")
        for name, kind, suffix, terms in zip(
            ("f32", "f64"), (np.float32, np.float64), ("F", ""), series.terms, strict=True
        ):
            fit = mp.chebyfit(series.function, series.interval, terms)
            numbers = ", ".join(str(kind(float(each))) + suffix for each in fit)
            print(f"DEFINE_SERIES({series.name}, {name}, {numbers})")
        print()


if __name__ == "__main__":
    main()
