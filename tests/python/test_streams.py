"""Order of work and CUDA graphs, with the frameworks on a real GPU."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from machine import assert_same, needs_real_gpu, noise

import weft

pytestmark = needs_real_gpu
IMAGE = noise("u1", 300, 401, 3)
SLOW_CYCLES = 200_000_000


@weft.plan
def summary(photo):
    """It needs tables, scratch and counters."""
    small = photo.resize(123, 77, filter="lanczos")
    return small, small.sum(), photo.cumsum()


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def cupy():
    return pytest.importorskip("cupy")


def check_summary(results, image):
    for result, expected in zip(results, summary(image), strict=True):
        assert_same(result.get() if hasattr(result, "get") else result.cpu().numpy(), expected)


def test_work_is_queued_on_torchs_current_stream(torch):
    source = torch.tensor(IMAGE, device="cuda")
    for stream in (torch.cuda.default_stream(), torch.cuda.Stream()):
        photo = torch.zeros_like(source)
        torch.cuda.synchronize()
        with torch.cuda.stream(stream):
            summary(photo)
            torch.cuda._sleep(SLOW_CYCLES)
            photo.copy_(source)
            results = summary(photo)
            assert not stream.query()
            check_summary(results, IMAGE)


def test_work_is_queued_on_cupys_current_stream(torch, cupy):
    source = cupy.array(IMAGE)
    for stream in (cupy.cuda.Stream(non_blocking=True), cupy.cuda.Stream.ptds):
        photo = cupy.zeros_like(source)
        cupy.cuda.Device().synchronize()
        with stream, torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr)):
            summary(photo)
            torch.cuda._sleep(SLOW_CYCLES)
            photo[...] = source
            results = summary(photo)
            assert not stream.done
            check_summary(results, IMAGE)


def test_another_frameworks_array_is_waited_for(torch, cupy):
    zeros, late = cupy.zeros(1000, "f4"), torch.zeros(1000, device="cuda")
    weft.add(zeros, late)
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(SLOW_CYCLES)
        late.fill_(3)
        assert_same(weft.add(zeros, late).get(), np.full(1000, 3, "f4"))


def test_threads_have_their_own_streams(torch):
    def work(seed):
        image = noise("u1", 300, 401, 3, seed=seed)
        with torch.cuda.stream(torch.cuda.Stream() if seed % 2 else None):
            photo = torch.tensor(image, device="cuda")
            check_summary([summary(photo) for _ in range(50)][-1], image)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(12)))


@pytest.mark.parametrize("is_warm", [True, False])
def test_torch_captures_a_call_and_the_graph_outlives_the_plan(torch, is_warm):
    image = IMAGE[is_warm + 5 :]
    photo = torch.zeros(image.shape, dtype=torch.uint8, device="cuda")
    plan = weft.plan(summary.__wrapped__)
    if is_warm:
        plan(photo)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        results = plan(photo)
    del plan
    for width in range(1, 300):
        weft.resize(photo, width, 5)
    for each in (image, 255 - image):
        photo.copy_(torch.tensor(each))
        graph.replay()
        check_summary(results, each)


def test_cupy_captures_a_call(cupy):
    with cupy.cuda.Stream(non_blocking=True) as stream:
        photo = cupy.zeros(IMAGE.shape, "u1")
        summary(photo)
        stream.begin_capture()
        results = summary(photo)
        graph = stream.end_capture()
        for each in (IMAGE, 255 - IMAGE):
            photo.set(each)
            graph.launch()
            check_summary(results, each)


def test_a_call_that_waits_refuses_capture_and_leaves_it_whole(torch):
    x = torch.ones(3, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        with pytest.raises(ValueError, match="selection's count"):
            weft.select(x, x > 0)
        with pytest.raises(ValueError, match="copies an array from the host"):
            weft.add(x, np.ones(3, "f4"))
        total = weft.sum(x)
    graph.replay()
    assert total == 3


def test_arrays_on_two_devices_are_refused(torch):
    with pytest.raises(ValueError, match="expected every array on cuda:0.*on the CPU"):
        weft.add(torch.tensor(IMAGE, device="cuda"), IMAGE)


def test_a_pinned_tensor_is_free_again_on_return(torch):
    x, constant = torch.zeros(3, device="cuda"), torch.ones(3).pin_memory()
    weft.add(x, constant)
    torch.cuda._sleep(SLOW_CYCLES)
    result = weft.add(x, constant)
    constant.zero_()
    assert result.tolist() == [1, 1, 1]


def test_a_call_allocates_only_its_result(torch):
    photo = torch.tensor(IMAGE, device="cuda")
    result = weft.sharpen(photo)
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    weft.sharpen(photo, out=result)
    assert torch.cuda.max_memory_allocated() == before
