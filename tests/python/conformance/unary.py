import numpy as np
from machine import noise
from scipy import special

from . import call, covers, saturated

EVERY_PATTERN = np.arange(65536, dtype="u2")
INTEGERS = ("u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8")

# The peer in f64 where NumPy lacks the name, and the error in units of the last place.
INEXACT = {
    "rsqrt": (lambda x: 1 / np.sqrt(x), 2),
    "erf": (special.erf, 2),
    "gelu": (lambda x: np.maximum(x, -99) * special.ndtr(x), 6),
    "sigmoid": (special.expit, 3),
    "silu": (lambda x: np.maximum(x, -999) * special.expit(x), 4),
    "tan": (np.tan, 5),
}
for places, names in enumerate(
    (
        "cbrt exp log10",
        "expm1 log log1p sinh cosh",
        "sin cos arcsin arccos arctan tanh arcsinh arccosh arctanh",
    ),
    start=1,
):
    INEXACT |= {name: (getattr(np, name), places) for name in names.split()}


def floats(dtype):
    limits = np.finfo(dtype)
    ends = [0, 0.5, 1, 1.5, 2.5, limits.smallest_subnormal, limits.tiny, limits.max, np.inf, np.nan]
    x = np.concatenate([np.array(ends, dtype), noise(dtype, 300) / 8, noise(dtype, 300) / 100])
    return np.concatenate([x, -x])


def integers(dtype):
    limits = np.iinfo(dtype)
    near = [base + step for base in (limits.min, 0, limits.max) for step in range(-3, 4)]
    near += [2**bits + step for bits in (4, 8, 16, 21, 32) for step in (-1, 0)]
    return np.array([each for each in near if limits.min <= each <= limits.max], dtype)


def clipped(exact, dtype):
    """From Python's integers."""
    return np.clip(exact, int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)).astype(dtype)


def near(case, exact, dtype, places):
    """The peer's own rounding counts for one more place."""
    limits = np.finfo(dtype)
    return case.gives(
        exact.astype(dtype),
        places * float(limits.smallest_subnormal),
        (places + 1) * float(limits.eps),
    )


@covers(*INEXACT)
def inexact(name):
    peer, places = INEXACT[name]
    x = floats("f4")
    yield near(call(x), peer(x.astype(float)), "f4", places)
    # SciPy's normal distribution loses digits in its tail.
    x = np.maximum(floats("f8"), -1) if name == "gelu" else floats("f8")
    yield near(call(x), peer(x), "f8", places + 1)
    x = EVERY_PATTERN.view("f2")
    yield call(x).gives(peer(x.astype(float)).astype("f2"), 2.0**-24, 2.0**-10)
    for dtype in ("u1", "i1"):
        x = EVERY_PATTERN[:256].astype(dtype)
        exact = np.nan_to_num(peer(x.astype(float)) * 4, posinf=1e9, neginf=-1e9)
        yield call(x, scale=-2).gives(saturated(exact, dtype))


@covers("exp", "log", "log10", "cbrt")
def every_16_bit_integer(name):
    for dtype in ("u2", "i2"):
        x = EVERY_PATTERN.view(dtype)
        exact = np.nan_to_num(getattr(np, name)(x.astype(float)), posinf=1e9, neginf=-1e9)
        yield call(x).gives(saturated(exact, dtype))
        yield call(x, scale=-12).gives(saturated(exact * 4096, dtype))


@covers("log10", "cbrt")
def whole_answers_survive_truncation(name):
    for dtype, most in (("u2", 4), ("i8", 15)):
        answers = np.arange(most + 1 if name == "log10" else 10 * most, dtype=dtype)
        yield call(10**answers if name == "log10" else answers**3, rounding="zero").gives(answers)


@covers("sign", "round", "floor", "ceil", "trunc", "square", "relu", "reciprocal")
def exact(name):
    peer = (lambda x: np.maximum(x, 0)) if name == "relu" else getattr(np, name)
    for x in (floats("f4"), floats("f8"), EVERY_PATTERN.view("f2")):
        yield call(x).gives(peer(x))
    for x in map(integers, INTEGERS):
        if name == "reciprocal":
            yield call(x[x != 0], scale=-6).gives(saturated(64 / x[x != 0], x.dtype))
        else:
            yield call(x).gives(
                clipped(x.astype(object) ** 2, x.dtype) if name == "square" else peer(x)
            )


@covers("power")
def power(_):
    for dtype in ("f4", "f8"):
        x, y = (
            floats(dtype)[::5, None],
            np.concatenate([floats(dtype)[None, :20], [[2, 3, -2, -3]]], 1, dtype=dtype),
        )
        yield near(call(x, y), np.power(x.astype(float), y), dtype, 1)
    x = noise("u1", 9, 11, 3)
    yield call(x, [0.5, 1.5, 0.45]).gives(saturated(x ** np.array([0.5, 1.5, 0.45]), "u1"))
    for dtype in INTEGERS:
        x, y = integers(dtype)[:, None], np.arange(66, dtype=dtype)[None]
        yield call(x, y).gives(clipped(x.astype(object) ** y.astype(object), dtype))
        y = integers(dtype)[None, integers(dtype) >= 0]
        yield call(x, y, wrap=True).gives(x**y)
    x = np.int64([-2, -1, 0, 1, 2, 3])
    yield call(x, -1, scale=-3).gives(np.int64([-4, -8, 2**63 - 1, 8, 4, 3]))
    yield call(x, 2**62 + 1).gives(np.int64([-(2**63), -1, 0, 1, 2**63 - 1, 2**63 - 1]))
    yield call(2, np.arange(9, dtype="u1")).gives(np.uint8([1, 2, 4, 8, 16, 32, 64, 128, 255]))


@covers("arctan2")
def arctan2(_):
    for dtype in ("f4", "f8"):
        x = np.concatenate([floats(dtype)[:30], -floats(dtype)[:30]])
        yield near(call(x[:, None], x[None]), np.arctan2(x[:, None].astype(float), x), dtype, 3)
    y, x = noise("i2", 500), noise("i2", 500, seed=1)
    yield call(y, x, scale=-5).gives(saturated(np.arctan2(y, x, dtype=float) * 32, "i2"))


WITH_CONSTANT = {
    "cauchy": lambda x, c: np.log1p(x**2 / c**2) / 2,
    "cauchy_derivative": lambda x, c: x / (c**2 + x**2),
    "cauchy_second_derivative": lambda x, c: (c**2 - x**2) / (c**2 + x**2) ** 2,
    "leaky_relu": lambda x, slope=0.01: np.where(x < 0, slope * x, x),
    "prelu": lambda x, slopes: np.where(x < 0, slopes * x, x),
    "elu": lambda x, alpha=1: np.where(x < 0, alpha * np.expm1(x), x),
    "celu": lambda x, alpha=1: np.maximum(0, x) + np.minimum(0, alpha * np.expm1(x / alpha)),
}


@covers(*WITH_CONSTANT)
def with_constant(name):
    peer = WITH_CONSTANT[name]
    x, constants = noise("f4", 9, 11, 3) / 10, [0.25, 1.5, 3]
    yield near(call(x, constants), peer(x.astype(float), np.array(constants)), "f4", 6)
    if peer.__defaults__:
        yield near(call(floats("f4")), peer(floats("f4").astype(float)), "f4", 4)
        x = np.int64([-(2**20), -3, 0, 2**63 - 2])
        yield call(x, 2).gives(np.append(saturated(peer(x[:3], 2), "i8"), x[3]))


@covers("celu")
def celu_overflows_no_sooner_than_its_result(_):
    x = np.float32([-22.25, -22.5, -23])
    yield near(call(x, -0.25), -0.25 * np.expm1(x.astype(float) * -4), "f4", 4)


@covers("conjugate", "square", "reciprocal", "squared_magnitude", "phase")
def of_complex(name):
    others = {"squared_magnitude": lambda z: z.real**2 + z.imag**2, "phase": np.angle}
    peer = others.get(name) or getattr(np, name)
    for dtype in ("c8", "c16"):
        z = noise(dtype, 7, 50)
        yield near(call(z), peer(z.astype(complex)), peer(z).dtype, 3)
    x = noise("f4", 50)
    yield call(x).gives(peer(x))


@covers("complex")
def from_parts(_):
    real, imag = noise("f4", 7, 50), noise("f4", 50, seed=1)
    yield call(real, imag).gives(real + 1j * imag)
    yield call(real.astype("f2"), 2).gives(real.astype("f2").astype("c8") + 2j)
    yield call(real, imag, type="cf64").gives((real + 1j * imag).astype("c16"))
