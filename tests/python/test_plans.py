"""Caching, program text, out=, pickling and threads."""

import copy
import gc
import pickle
import sys
import threading
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest
from machine import assert_same, noise

import weft

SIGNAL = noise("f4", 100)
PHOTO = noise("u1", 24, 36, 3)
settings = SimpleNamespace(gain=1)
offset = 0


@weft.plan
def edges(photo, level=100):
    """Finds edges."""
    return photo.gray().gaussian(5).gradient_magnitude() > level


@weft.plan
def blurred(image, times):
    return blurred(image.box(3), times - 1) if times else image


def test_a_function_is_recorded_once_for_each_shape_and_constant():
    recorded = []

    @weft.plan
    def scaled(x, gain):
        recorded.append((x.shape, gain))
        return x * gain

    for x, gain in [(SIGNAL, 2), (SIGNAL + 1, 2), (SIGNAL[::-1], 2), (SIGNAL[:5], 2), (SIGNAL, 3)]:
        assert_same(scaled(x, gain), x * gain)
    before = weft.counters().plans_made
    assert_same(scaled(SIGNAL, 2), SIGNAL * 2)
    assert weft.counters().plans_made == before
    assert recorded == [((100,), 2), ((5,), 2), ((100,), 3)]


def test_equal_constants_that_differ_are_kept_apart():
    ones = np.ones(2)
    for zero in (0.0, -0.0, np.float32(0), np.float32(-0.0)):
        assert np.signbit(weft.multiply(ones, zero)[0]) == np.signbit(zero)
    named = weft.plan(lambda x, constant: (x, type(constant)))
    assert [named(ones, each)[1] for each in (1, 1.0, True)] == [int, float, bool]


def test_a_plan_looks_like_its_function():
    assert (edges.__name__, edges.__doc__) == ("edges", "Finds edges.")
    assert_same(edges(PHOTO, 60), edges(level=60, photo=PHOTO))
    assert edges.explain(PHOTO).startswith("1 stage")


def test_plans_fuse_into_plans():
    expected = edges(PHOTO).sum()
    before = weft.counters().kernels_launched
    assert weft.plan(lambda photo: edges(photo).count_nonzero())(PHOTO) == expected
    assert weft.counters().kernels_launched == before + 1


def test_captured_arrays_are_read_at_each_call():
    weights = np.ones(100, "f4")
    weighted = weft.plan(lambda x: x * weights)
    weighted(SIGNAL)
    weights[:] = 3
    assert_same(weighted(SIGNAL), SIGNAL * 3)


def shifted(x):
    return x + offset


def test_a_plan_follows_variables_that_are_assigned_anew(monkeypatch):
    local, table = 1, {"means": [0]}
    inner = weft.plan(lambda x: x * settings.gain)
    plan = weft.plan(lambda x: shifted(inner(x)) * local - table["means"][0])

    def check():
        assert_same(plan(SIGNAL), (SIGNAL * settings.gain + offset) * local - table["means"][0])

    check()
    monkeypatch.setattr(settings, "gain", 2)
    check()
    monkeypatch.setitem(globals(), "offset", 5)
    check()
    local = noise("f4", 100, seed=1)
    check()
    table["means"][0] = 9
    check()


def test_a_plan_follows_the_attributes_of_its_methods_object():
    class Amplifier:
        bias = 0

        def __init__(self):
            self.gain = 2

        def amplified(self, x):
            return x * self.gain + self.bias

        def __call__(self, x):
            return self.amplified(x)

    amplifier = Amplifier()
    plans = weft.plan(amplifier), weft.plan(amplifier.amplified)
    for amplifier.gain, Amplifier.bias in ((2, 0), (3, 0), (3, 1)):
        for plan in plans:
            assert_same(plan(SIGNAL), SIGNAL * amplifier.gain + amplifier.bias)


def test_a_variable_with_an_operations_name_costs_no_recording(monkeypatch):
    plan = weft.plan(lambda x: (x.mean(), object()))
    monkeypatch.setitem(globals(), "mean", 1)
    first = plan(SIGNAL)[1]
    monkeypatch.setitem(globals(), "mean", 2)
    assert plan(SIGNAL)[1] is first


def test_a_frozen_dataclass_can_have_a_plan_as_a_method():
    @dataclass(frozen=True)
    class Gain:
        factor: float

        @weft.plan
        def applied(self, x):
            return x * self.factor

    for factor in (2.0, 3.0):
        assert_same(Gain(factor).applied(SIGNAL), SIGNAL * factor)


def test_run_gives_one_array_or_a_dict(device):
    gray = weft.gray(PHOTO)
    assert_same(weft.run("gray", PHOTO, device=device), gray)
    text = "\ufeffg = photo | gray  # größe\r\nout bright = g | greater(t)\r\nout ends = minmax(g)"
    results = weft.run(text, photo=PHOTO, t=99, device=device)
    assert list(results) == ["bright", "ends"]
    assert_same(results["bright"], gray > 99)
    assert results["ends"] == (gray.min(), gray.max())


def test_text_records_within_a_function():
    plan = weft.plan(lambda photo: weft.run("gray | box(3)", photo)[2:] > 99)
    assert_same(plan(PHOTO), weft.box(weft.gray(PHOTO), 3)[2:] > 99)


def test_out_is_written_and_returned(device):
    canvas = np.zeros((30, 80), "u1")
    region = canvas[3:27, 2:74:2]
    assert weft.run("gray", PHOTO, out=region, device=device) is region
    assert_same(region, weft.gray(PHOTO))
    region[:] = 0
    assert not canvas.any()


def test_out_may_name_some_of_the_results():
    twice = np.empty_like(SIGNAL)
    results = weft.run("out a = multiply(x, 2); out b = max(x)", x=SIGNAL, out={"a": twice})
    assert results["a"] is twice and results["b"] == SIGNAL.max()
    assert_same(twice, SIGNAL * 2)


def test_one_plan_is_right_for_every_overlap():
    smooth = weft.plan(lambda x: x.box(5))
    for start in (120, 50, 51, 49, 0, 120, 50):
        memory = noise("f4", 200)
        expected = smooth(memory[50:110].copy())
        assert_same(smooth(memory[50:110], out=memory[start : start + 60]), expected)


def test_an_array_given_twice_may_later_be_two():
    difference = weft.plan(lambda a, b: a - b)
    assert not difference(SIGNAL, SIGNAL).any()
    assert_same(difference(SIGNAL * 2, SIGNAL), SIGNAL)


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda plan: pickle.loads(pickle.dumps(plan))])
def test_plans_pickle(copied):
    weights = noise("u1", 24, 36, 3, seed=1)
    for plan in (edges, weft.plan("gray | sharpen"), weft.plan(lambda x: edges(x - weights))):
        assert_same(copied(plan)(PHOTO), plan(PHOTO))
    assert_same(copied(blurred)(PHOTO, 2), weft.box(weft.box(PHOTO, 3), 3))
    assert copied(edges).__name__ == "edges"
    assert copied(weft.minmax(PHOTO)).max == PHOTO.max()


def test_a_call_keeps_no_argument_and_no_result():
    plan = weft.plan(lambda x: x + 1)
    arrays = [SIGNAL.copy(), SIGNAL.copy()]
    arrays += [plan(arrays[0]), plan(arrays[0], out=arrays[1])]
    references = list(map(weakref.ref, arrays))
    del arrays
    assert all(reference() is None for reference in references)


def test_calls_leak_nothing():
    def calls(first):
        for count in range(first, first + 300):
            weft.add(SIGNAL, count)
            weft.minmax(PHOTO, per="channel")
            weft.resize(weft.Batch([PHOTO, PHOTO[1:]]), 4, 4)
            with pytest.raises(ValueError):
                weft.gaussian(PHOTO, 4)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        settled = calls(1000)
        assert calls(2000) - settled < 300 * 16
    finally:
        tracemalloc.stop()


def test_threads_share_plans(device):
    plan = weft.plan(lambda x, gain: (x * gain).sum(), device=device)

    def work(seed):
        x = noise("i2", 1000 + seed % 3, seed=seed) // 100
        return all(plan(x, gain) == x.sum() * gain for gain in range(1, 30))

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(work, range(12)))


def test_other_threads_run_during_a_call():
    image, plan = noise("f4", 1000, 1000), weft.plan(lambda x: x.gaussian(101))
    result = plan(image)
    may_run, has_run = threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: may_run.wait() and has_run.set())
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so that only a call that gives the GIL up lets the thread run
    try:
        thread.start()
        may_run.set()
        for _ in range(200):
            if not has_run.is_set():
                plan(image, out=result)
        assert has_run.is_set()
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_the_thread_count_changes_no_result():
    image = noise("f4", 700, 900)
    expected = weft.sum(image)
    weft.set_threads(1)
    try:
        assert weft.sum(image) == expected
    finally:
        weft.set_threads(None)
