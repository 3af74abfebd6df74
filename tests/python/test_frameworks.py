"""Each framework's arrays come back as their own kind. A framework that is absent is skipped."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pytest
from machine import GPUS, IS_STANDIN, POINT, assert_same, noise

import weft

PHOTO = noise("u1", 24, 36, 3)
SIGNAL = noise("f4", 300)


class Framework(NamedTuple):
    name: str
    of: Callable
    to_numpy: Callable
    home: Callable


@pytest.fixture(params=["numpy", "torch", "jax", "torch-gpu", "cupy-gpu", "jax-gpu"])
def framework(request):
    name, _, gpu = request.param.partition("-")
    if gpu and (IS_STANDIN or not GPUS):
        pytest.skip("there is no GPU")
    module = pytest.importorskip(name)
    if name == "torch":
        return Framework(
            name,
            lambda x: module.tensor(x, device="cuda" if gpu else "cpu"),
            lambda x: x.cpu().numpy(),
            lambda x: x.device,
        )
    if name == "jax":
        place = module.devices(gpu or "cpu")[0]
        return Framework(name, lambda x: module.device_put(x, place), np.array, lambda x: x.device)
    return Framework(name, module.array, lambda x: x.get() if gpu else x, lambda x: x.device)


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


def test_results_are_of_the_same_kind_on_the_same_device(framework):
    photo = framework.of(PHOTO)
    plan = weft.plan(lambda x: (x.gray().box(3) * 2, x.max(per="channel"), x.mean(), x[x > 200]))
    for result, expected in zip(plan(photo), plan(PHOTO), strict=True):
        assert type(result) is type(photo) and framework.home(result) == framework.home(photo)
        assert_same(framework.to_numpy(result), expected)


def test_results_share_no_memory(framework):
    results = [weft.add(framework.of(SIGNAL), framework.of(np.float32(i))) for i in range(4)]
    for i, result in enumerate(results):
        assert_same(framework.to_numpy(result + 0), SIGNAL + i)


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", "i4", "f2", "c8"])
def test_types_pass_through(framework, dtype):
    x = noise(dtype, 5, 7)
    assert_same(framework.to_numpy(weft.flip(framework.of(x))), x[:, ::-1])


def test_bf16_passes_through(framework):
    ml_dtypes = pytest.importorskip("ml_dtypes")
    narrow = weft.cast(framework.of(SIGNAL), "bf16")
    assert "bfloat16" in str(narrow.dtype)
    expected = SIGNAL.astype(ml_dtypes.bfloat16).astype("f4")
    assert_same(framework.to_numpy(weft.cast(narrow, "f32")), expected)


def test_views_empty_arrays_and_scalars_go_in(framework):
    views = [
        lambda x: x[3:, ::2, 1],
        lambda x: x.swapaxes(0, 2),
        lambda x: x[:0],
        lambda x: x[1, 2],
    ]
    if framework.name != "torch":
        views.append(lambda x: x[::-1, ::-3])
    for view in views:
        assert_same(framework.to_numpy(weft.copy(view(framework.of(PHOTO)))), view(PHOTO))


def test_out_works_in_place_on_a_view(framework):
    photo = framework.of(PHOTO)
    region = photo[2:20, 5:30]
    if framework.name == "jax":
        with pytest.raises(TypeError, match="JAX's arrays"):
            weft.box(region, 3, out=region)
        return
    assert weft.box(region, 3, out=region) is region
    expected = PHOTO.copy()
    expected[2:20, 5:30] = weft.box(PHOTO[2:20, 5:30], 3)
    assert_same(framework.to_numpy(photo), expected)


def test_a_small_numpy_array_is_a_constant_anywhere(framework):
    gains = np.float32([0.5, 1, 2])
    result = weft.multiply(framework.of(PHOTO), gains)
    assert_same(framework.to_numpy(result), weft.multiply(PHOTO, gains))


def test_batches(framework):
    photos = [PHOTO, noise("u1", 10, 50, 3)]
    turned = framework.of(photos[1].swapaxes(0, 1).copy()).swapaxes(0, 1)
    stack = weft.resize(weft.Batch([framework.of(PHOTO), turned]), 8, 8)
    assert_same(framework.to_numpy(stack), weft.resize(weft.Batch(photos), 8, 8))


def test_records_lie_in_bytes(framework):
    points = noise(POINT, 40)
    records = weft.Records(framework.of(points.view("u1").reshape(40, -1)), POINT)
    flipped = weft.flip(records)
    if framework.name != "numpy":
        flipped = framework.to_numpy(flipped.data).view(POINT)[:, 0]
    assert_same(flipped, points[::-1])


class Exporter:
    def __init__(self, array):
        self.__dlpack_device__ = array.__dlpack_device__
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)


def test_any_dlpack_producer_is_read_and_written_where_it_lies():
    target = np.zeros(600, "f4")
    weft.add(Exporter(SIGNAL[::-1]), 1, out=Exporter(target[::2]))
    assert_same(target[::2], SIGNAL[::-1] + 1)
    target.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        weft.copy(SIGNAL, out=Exporter(target[:300]))


def test_a_pillow_image_goes_in():
    image = pytest.importorskip("PIL.Image").fromarray(PHOTO)
    assert_same(weft.gray(image), weft.gray(PHOTO))


def test_torch_types_name_types(torch):
    assert weft.cast(torch.ones(3), torch.bfloat16).dtype == torch.bfloat16


def test_torch_refuses_what_would_be_lost(torch):
    weights = torch.ones(3, requires_grad=True)
    with pytest.raises(ValueError, match="no gradients"):
        weft.sum(weights)
    with torch.no_grad():
        assert weft.sum(weights) == 3
    with pytest.raises(ValueError, match="resolve_conj"):
        weft.copy(torch.ones(3, dtype=torch.complex64).conj())
    with pytest.raises(TypeError, match="dense"):
        weft.copy(torch.eye(3).to_sparse())
    with pytest.raises((TypeError, ValueError), match="dense|no data"):
        weft.copy(torch.nested.nested_tensor([torch.ones(2), torch.ones(3)], layout=torch.jagged))
    with pytest.raises(TypeError, match="meta"):
        weft.copy(torch.ones(3, device="meta"))


def test_autograd_notices_a_write(torch):
    weights, saved = torch.ones(3, requires_grad=True), torch.ones(3)
    loss = (weights * saved).sum()
    weft.add(saved, 1, out=saved)
    with pytest.raises(RuntimeError, match="modified by an inplace"):
        loss.backward()


def test_a_plan_runs_within_torch_compile(torch):
    plan = torch.compiler.disable(weft.plan(lambda x: x.box(3)))
    compiled = torch.compile(lambda x: plan(x * 2) + 1, backend="eager")
    for signal in (SIGNAL, SIGNAL[::-1].copy()):
        assert_same(compiled(torch.tensor(signal)).numpy(), plan(signal * 2) + 1)


def test_jax_cannot_trace_a_call():
    jax = pytest.importorskip("jax")
    with pytest.raises(TypeError, match="outside jit"):
        jax.jit(weft.sharpen)(PHOTO)
