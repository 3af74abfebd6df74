"""Recording: methods, operators, slices, parts, records and users' operators."""

import inspect
import operator

import numpy as np
import pytest
from machine import POINT, assert_same, noise

import weft

IMAGE = noise("f4", 9, 14, 3)


def test_a_chain_runs_nothing_until_it_is_finished_and_then_takes_one_pass(device):
    photo = noise("u1", 30, 40, 3)
    expected = weft.greater(weft.gaussian(weft.gray(photo), 3), 120)
    before = weft.counters().kernels_launched
    chain = weft.value(photo).gray().gaussian(3) > 120
    assert (chain.shape, chain.dtype, chain.type, chain.roles) == ((30, 40), bool, "bool", "HW")
    assert weft.counters().kernels_launched == before
    assert_same(chain.finish(device=device), expected)
    assert weft.counters().kernels_launched == before + 1


@pytest.mark.parametrize(
    "name", ["add", "sub", "mul", "truediv", "lt", "le", "gt", "ge", "eq", "ne"]
)
@pytest.mark.parametrize("other", [2, -0.3, np.float32(7), noise("f4", 14, 3), IMAGE])
def test_operators_take_values_on_either_side(name, other):
    apply = getattr(operator, name)
    assert_same(apply(weft.value(IMAGE), other).finish(), apply(IMAGE, other))
    assert_same(apply(other, weft.value(IMAGE)).finish(), apply(other, IMAGE))


@pytest.mark.parametrize("name", ["and_", "or_", "xor", "lshift", "rshift", "floordiv", "mod"])
@pytest.mark.parametrize("other", [3, np.int16([5, 1, -7, 12])])
def test_integer_operators_take_values_on_either_side(name, other):
    apply, x = getattr(operator, name), np.int16([-300, 2, 9, 77])
    assert_same(apply(~weft.value(x), other).finish(), apply(~x, other))
    assert_same(apply(other, weft.value(x)).finish(), apply(other, x))


@pytest.mark.parametrize(
    "formula",
    [
        lambda x: x * 2 + 1,
        lambda x: abs(-x) ** 0.5 + (+x) ** 2,
        lambda x: 2 ** (x // 1) + (x // 1) ** 3,
        lambda x: (x > 0) & (x < 50) | ~(x > -90) ^ (x > 99),
        lambda x: x[x > 10],
        lambda x: sum(x),
    ],
)
def test_formulas_mean_what_they_do_in_numpy(formula):
    assert_same(weft.plan(formula)(IMAGE), formula(IMAGE))


def test_integers_saturate_and_keep_their_type():
    assert_same((weft.value(np.uint8([1, 100, 200])) * 2 + 1).finish(), np.uint8([3, 201, 255]))


def test_constants_of_64_bits_are_exact():
    x = np.uint64([1, 2])
    assert_same(weft.add(x, 2**63 + 1), x + np.uint64(2**63 + 1))


def random_subscript(generator, size):
    kind = generator.integers(4)
    if kind == 0 and size:
        return int(generator.integers(-size, size))
    ends = [None, *range(-size - 2, size + 3)]
    start, stop = (ends[generator.integers(len(ends))] for _ in range(2))
    return slice(start, stop, int(generator.choice([-3, -1, 1, 1, 2, 100])))


def test_random_slices_equal_numpys():
    generator = np.random.default_rng(0)
    for _ in range(300):
        expected = noise("i2", *generator.integers(1, 9, generator.integers(1, 5)))
        x = weft.value(expected)
        for _ in range(2):
            index = [random_subscript(generator, size) for size in expected.shape]
            index = index[: generator.integers(len(index) + 1)]
            index.insert(generator.integers(len(index) + 1), None)
            x, expected = x[tuple(index)], expected[tuple(index)]
        assert_same(x.finish(), expected)


def test_slices_fuse_with_windows(device):
    x = weft.value(IMAGE)
    assert_same(x.box(3)[2:7, ::-2].finish(device=device), weft.box(IMAGE, 3)[2:7, ::-2])
    assert_same(x[2:7, ::-2, 1].box(3).finish(device=device), weft.box(IMAGE[2:7, ::-2, 1], 3))


def test_slices_keep_roles():
    x = weft.value(IMAGE)
    assert [each.roles for each in (x[..., 0], x[None], x[..., 0, None], x.planar()[:, 1:])] == [
        "HW",
        "NHWC",
        "HWC",
        "CHW",
    ]


def test_parts_are_named_tuples(device):
    peak = weft.value(IMAGE).max_with_index()
    value, index = peak.finish(device=device)
    assert (value, index) == (IMAGE.max(), IMAGE.argmax())
    assert (peak.index + 1).finish() == index + 1
    assert weft.minmax(IMAGE).max == value


def test_values_finish_together_in_their_arrangement():
    x = weft.value(IMAGE)
    before = weft.counters().kernels_launched
    results = weft.finish({"twice": x * 2, "ends": [x.min(), x.max()], "note": "kept"})
    assert weft.counters().kernels_launched == before + 1
    assert_same(results["twice"], IMAGE * 2)
    assert (results["ends"], results["note"]) == ([IMAGE.min(), IMAGE.max()], "kept")


def test_a_padded_selection_comes_with_its_count(device):
    x = weft.value(IMAGE)
    kept = x[x > 0]
    padded, count = weft.finish((kept.padded(), kept.count()), device=device)
    assert padded.shape == (IMAGE.size,)
    assert_same(padded[:count], IMAGE[IMAGE > 0])


def test_a_batch_of_mixed_sizes_becomes_a_stack(device):
    photos = [noise("u1", 20 + 3 * i, 31 - i, 3) for i in range(3)]
    stack = weft.value(weft.Batch(photos)).resize(8, 6).finish(device=device)
    assert_same(stack, np.stack([weft.resize(photo, 8, 6) for photo in photos]))


def test_a_batch_takes_images_of_any_strides():
    photos = [noise("u1", 20, 31, 3)[..., ::-1], noise("u1", 3, 12, 9).transpose(1, 2, 0)]
    photos.append(photos[0][::-2, 3:20, ::-1])
    expected = np.stack([weft.resize(photo, 8, 6) for photo in photos])
    assert_same(weft.resize(weft.Batch(photos), 8, 6), expected)


def test_structured_types_are_records(device):
    points = noise(POINT, 100)
    x = weft.value(points)
    made = weft.record(POINT, time=x.time * 2, level=x["level"], flag=7)[::-1].finish(device=device)
    points["time"] *= 2
    points["flag"] = 7
    assert_same(made, points[::-1])


def test_records_nest_and_have_any_names():
    nested = np.dtype([("größe */", "f4"), ("shape", POINT)], align=True)
    records = noise(nested, 10)
    assert_same(weft.flip(records), records[::-1])
    assert_same(weft.value(records)["shape"].level.finish(), records["shape"]["level"])
    assert_same(weft.negative(records["größe */"]), -records["größe */"])


@pytest.mark.parametrize("align", [False, True])
def test_records_may_be_packed_and_hold_subarrays(align, device):
    inner = np.dtype([("flag", "u1"), ("time", "f8")], align=align)
    dtype = np.dtype([("kind", "u1"), ("place", "f4", 3), ("when", inner)], align=align)
    records = np.zeros(20, dtype)
    records["kind"], records["place"] = noise("u1", 20), noise("f4", 20, 3)
    records["when"] = noise(inner, 20)
    x, flipped = weft.value(records), records[::-1].copy()
    assert_same(x[x.kind > 99].finish(), records[records["kind"] > 99])
    assert_same((x.place["2"] + 1).finish(), records["place"][:, 2] + 1)
    assert_same(x.when.time.finish(), records["when"]["time"])
    assert weft.max(records["when"]["time"]) == records["when"]["time"].max()
    assert x.flip().finish(out=records, device=device) is records
    assert_same(records, flipped)


@pytest.mark.parametrize("align", [False, True])
@pytest.mark.parametrize("chosen", ["time", ["time", "flag"], ["time", "level"]])
def test_writing_some_fields_leaves_the_others(align, chosen, device):
    points = noise(np.dtype([(name, POINT[name]) for name in POINT.names], align=align), 50)
    expected = points.copy()
    expected[chosen] = points[chosen][::-1]
    weft.value(points[chosen]).flip().finish(out=points[chosen], device=device)
    assert_same(points, expected)


def test_a_function_is_an_operator_over_records(device):
    points, rate = noise(POINT, 200), np.array(0.5)

    def step(point, earlier):
        time = (point.time - earlier.time) * rate
        return {"time": time, "level": point.level.maximum(earlier.level), "flag": earlier.flag}

    expected = points.copy()
    expected["time"][1:] = np.diff(points["time"]) * rate
    expected["level"][1:] = np.maximum(points["level"][1:], points["level"][:-1])
    expected["flag"][1:] = points["flag"][:-1]
    weft.value(points).adjacent_difference(difference=step).finish(out=points, device=device)
    assert_same(points, expected)


def test_an_operator_captures_values_of_its_own_chain():
    signal = noise("f8", 50)
    x = weft.value(signal)
    peak = x.max()
    result = x.adjacent_difference(difference=lambda a, b: (a - b) / (peak + 1)).finish()
    assert_same(result[1:], np.diff(signal) / (signal.max() + 1))


def test_an_operator_sees_what_it_captures_now():
    signal, gains = np.float32([1, 2, 4]), [1]

    def scaled(a, b):
        return (a - b) * gains[0]

    weft.adjacent_difference(signal, difference=scaled)
    gains[0] = 10
    assert_same(weft.adjacent_difference(signal, difference=scaled), np.float32([1, 10, 20]))


def test_an_operators_exception_reaches_the_caller_and_spoils_nothing():
    x = weft.value(IMAGE)
    with pytest.raises(ZeroDivisionError):
        x.adjacent_difference(difference=lambda a, b: a * (1 / 0))
    with pytest.raises(ValueError):
        x.gaussian(4)
    assert_same((x + 1).finish(), IMAGE + 1)


def test_a_long_chain_records_up_to_the_limit():
    x = weft.value(np.zeros(4, "i4"))
    for _ in range(3000):
        x += 1
    assert_same(x.finish(), np.full(4, 3000, "i4"))
    with pytest.raises(ValueError, match="10,?000"):
        for _ in range(8000):
            x += 1


def test_functions_and_methods_have_the_tables_signatures():
    for name, _, summary, parameters in weft._core.operations():
        function = getattr(weft, name)
        names = [parameter[0] for parameter in parameters]
        assert [each for each in inspect.signature(function).parameters if each != "out"] == names
        assert function.__doc__.startswith(summary)
        if "out" in inspect.signature(function).parameters:
            assert list(inspect.signature(getattr(weft.Value, name)).parameters)[1:] == names[1:]
