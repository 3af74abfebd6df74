"""One job under torch.compile. Prints a line once it is compiled, waits for the standard input to
end, then prints the device's microseconds by the method of gpu/device.h."""

import statistics
import sys
from collections.abc import Callable
from functools import reduce

import torch  # type: ignore[import-not-found, unused-ignore]
from cases import JOBS
from torch import Tensor
from torch.nn import functional  # type: ignore[import-not-found, unused-ignore]

COPIES = 10
TYPES = {"u8": torch.uint8, "f16": torch.float16, "f32": torch.float32}


def to_bytes(x: Tensor) -> Tensor:
    return x.round().clamp(0, 255).to(torch.uint8)


def gray(photo: Tensor) -> Tensor:
    return to_bytes(0.299 * photo[..., 0] + 0.587 * photo[..., 1] + 0.114 * photo[..., 2])


def window(image: Tensor, size: int) -> list[Tensor]:
    """The neighbours in row-major order. Unlike a convolution, sums of these can be fused."""
    height, width = image.shape
    padded = functional.pad(image[None].float(), [size // 2] * 4, mode="replicate")[0]
    return [padded[y : y + height, x : x + width] for y in range(size) for x in range(size)]


def weighted(image: Tensor, down: list[int], along: list[int]) -> Tensor:
    weights = [a * b for a in down for b in along]
    terms = [w * x for w, x in zip(weights, window(image, len(down)), strict=True) if w]
    return sum(terms[1:], terms[0])


def standardised(planes: Tensor) -> Tensor:
    means = planes.new_tensor([123.675, 116.28, 103.53], dtype=torch.float32)
    deviations = planes.new_tensor([58.395, 57.12, 57.375], dtype=torch.float32)
    return ((planes.float() - means[:, None, None]) / deviations[:, None, None]).contiguous()


def thumbnail(photo: Tensor) -> Tensor:
    """With a cubic filter, which is cheaper: torch has no Lanczos filter on a GPU."""
    planes = functional.interpolate(
        photo.permute(2, 0, 1)[None].float(), (675, 1200), mode="bicubic"
    )
    small = gray(to_bytes(planes[0]).permute(1, 2, 0)).clamp(min=128)
    return to_bytes((17 * small.float() - weighted(small, [1, 1, 1], [1, 1, 1])) / 8)


def normalise(photo: Tensor) -> Tensor:
    return standardised(photo.permute(2, 0, 1))


def planes_from_nv12(y: Tensor, uv: Tensor) -> Tensor:
    luma = (y[..., 0].float() - 16) * (255 / 219)
    chroma = (uv.float() - 128).repeat_interleave(2, 1).repeat_interleave(2, 2) * (255 / 224)
    u, v = chroma[..., 0], chroma[..., 1]
    rgb = torch.stack([luma + 1.5748 * v, luma - 0.1873 * u - 0.4681 * v, luma + 1.8556 * u], 1)
    return to_bytes(rgb)


def letterbox(y: Tensor, uv: Tensor) -> Tensor:
    small = functional.interpolate(planes_from_nv12(y, uv).float(), (342, 608), mode="bilinear")
    return standardised(functional.pad(to_bytes(small), [0, 0, 133, 133], value=114))


def edges(photo: Tensor) -> Tensor:
    binomial, smooth, slope = [1, 4, 6, 4, 1], [1, 2, 1], [-1, 0, 1]
    soft = to_bytes(weighted(gray(photo), binomial, binomial) / 256)
    return weighted(soft, smooth, slope).abs() + weighted(soft, slope, smooth).abs() > 100


def half(image: Tensor, a: Tensor, b: Tensor, c: Tensor, d: Tensor) -> Tensor:
    return ((((image + a).half() * b).half() - c).half() / d).half()


def norms(test: Tensor, reference: Tensor, region: Tensor) -> tuple[Tensor, ...]:
    a, b = (torch.where(region != 0, x.abs(), 0) for x in (test - reference, reference))
    return a.max() / b.max(), a.sum() / b.sum(), ((a * a).sum() / (b * b).sum()).sqrt()


def extremes(photo: Tensor) -> tuple[Tensor, ...]:
    return photo.amin((0, 1)), photo.amax((0, 1)), photo.float().mean((0, 1))


def defects(part: Tensor, golden: Tensor) -> tuple[Tensor, ...]:
    flaws = (part.short() - golden.short()).abs() > 40
    for combine in (torch.minimum, torch.maximum):
        flaws = reduce(combine, window(flaws, 3)) > 0
    return flaws, flaws.sum()


def signal(samples: Tensor) -> Tensor:
    return (samples * 1.5 - 0.3).abs().sqrt().sum()


def demosaiced(raw: Tensor) -> list[Tensor]:
    height, width = raw.shape
    padded = functional.pad(raw[None].float(), [1] * 4, mode="reflect")[0]
    at = [[padded[y : y + height, x : x + width] for x in range(3)] for y in range(3)]
    own, across, down = at[1][1], (at[1][0] + at[1][2]) / 2, (at[0][1] + at[2][1]) / 2
    green, diagonal = (across + down) / 2, (at[0][0] + at[0][2] + at[2][0] + at[2][2]) / 4
    odd_x = torch.arange(width, device=raw.device) % 2 == 1
    odd_y = torch.arange(height, device=raw.device)[:, None] % 2 == 1
    sites = (own, across, down, diagonal), (green, own, own, green), (diagonal, down, across, own)
    return [
        torch.where(odd_y, torch.where(odd_x, d, c), torch.where(odd_x, b, a)).round()
        for a, b, c, d in sites
    ]


def gamma_encoded(level: Tensor) -> Tensor:
    x = to_bytes(level) / 255
    return (255 * torch.where(x < 0.018, 4.5 * x, 1.099 * x**0.45 - 0.099)).round()


def camera(raw: Tensor) -> tuple[Tensor, ...]:
    r, g, b = demosaiced(raw)
    twisted = 1.5 * r - 0.3 * g - 0.2 * b, 1.4 * g - 0.2 * r - 0.2 * b, 1.4 * b - 0.4 * g
    r, g, b = (gamma_encoded(each) for each in twisted)
    luma = 16 + 0.257 * r + 0.504 * g + 0.098 * b
    chroma = 128 - 0.148 * r - 0.291 * g + 0.439 * b, 128 + 0.439 * r - 0.368 * g - 0.071 * b
    means = ((c[::2, ::2] + c[::2, 1::2] + c[1::2, ::2] + c[1::2, 1::2]) / 4 for c in chroma)
    return tuple(to_bytes(plane) for plane in (luma, *means))


def random_input(layout: str, device: str) -> Tensor:
    type_name, sizes = layout.split("=")[1].split(":")
    shape = [int(size) for size in sizes.split("x")]
    if type_name == "u8":
        return torch.randint(0, 256, shape, dtype=torch.uint8, device=device)
    return (torch.rand(shape, device=device) + 0.5).to(TYPES[type_name])


def device_microseconds(call: Callable[[int], object]) -> float:
    times = []
    for first in range(0, 48, 8):
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        torch.cuda._sleep(40_000_000)  # cycles: about 20 ms, in which the host queues the round
        start.record()
        for turn in range(first, first + 8):
            call(turn)
        stop.record()
        stop.synchronize()
        times.append(1000 * start.elapsed_time(stop) / 8)
    return float(statistics.median(times[1:]))


def main(job: str) -> None:
    compiled = torch.compile(globals()[job], dynamic=False)
    layouts = JOBS[job].inputs.split()
    inputs = [[random_input(layout, "cuda") for layout in layouts] for _ in range(COPIES)]
    # Results are kept until their next turn, so that they too are cold.
    results = [compiled(*copy) for copy in inputs + inputs[:1]]

    def call(turn: int) -> None:
        results[turn % len(results)] = None
        results[turn % len(results)] = compiled(*inputs[turn % COPIES])

    torch.cuda.synchronize()
    print("compiled", flush=True)
    sys.stdin.read()
    print(device_microseconds(call), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
