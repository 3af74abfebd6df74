"""The jobs that torchvision has transforms for. Its nearest ones stand in where weights differ."""

import torch
from torch import Tensor
from torch.nn.functional import conv2d
from torch_jobs import planes_from_nv12
from torchvision.transforms import InterpolationMode
from torchvision.transforms.v2 import functional

MEANS, DEVIATIONS = [123.675, 116.28, 103.53], [58.395, 57.12, 57.375]


def thumbnail(photo: Tensor) -> Tensor:
    planes = photo.permute(2, 0, 1)
    small = functional.resize(planes, [675, 1200], InterpolationMode.BICUBIC, antialias=False)
    return functional.adjust_sharpness(functional.rgb_to_grayscale(small).clamp_(min=128), 2)


def normalise(photo: Tensor) -> Tensor:
    planes = photo.permute(2, 0, 1).to(torch.float32, memory_format=torch.contiguous_format)
    return functional.normalize(planes, MEANS, DEVIATIONS, inplace=True)


def letterbox(y: Tensor, uv: Tensor) -> Tensor:
    small = functional.resize(planes_from_nv12(y, uv), [342, 608], antialias=False)
    boxed = functional.pad(small, [0, 133], fill=114).float()
    return functional.normalize(boxed, MEANS, DEVIATIONS, inplace=True)


SLOPES: dict[torch.device, Tensor] = {}


def edges(photo: Tensor) -> Tensor:
    if photo.device not in SLOPES:
        sobel = torch.tensor([[-1.0, 0, 1], [-2, 0, 2], [-1, 0, 1]], device=photo.device)
        SLOPES[photo.device] = torch.stack([sobel, sobel.T])[:, None]
    soft = functional.gaussian_blur(functional.rgb_to_grayscale(photo.permute(2, 0, 1)), [5, 5])
    return conv2d(soft.float(), SLOPES[photo.device], padding=1).abs_().sum(0) > 100


SEQUENCES = {each.__name__: each for each in (thumbnail, normalise, letterbox, edges)}
