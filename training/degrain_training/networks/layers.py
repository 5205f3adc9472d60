"""Layers that the compact networks share. Each exports to operators with a WebGPU kernel."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils import parametrize


def conv(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Conv2d:
    """A Conv that divides each side by exactly `stride`."""
    return nn.Conv2d(inputs, outputs, kernel, stride, (kernel - stride + 1) // 2)


def zeroed[Layer: nn.Module](layer: Layer) -> Layer:
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)
    return layer


def mix(weight: Tensor, a: Tensor, b: Tensor) -> Tensor:
    """The dual weighting of DeamNet's Eq. 11: weight·a + (1 - weight)·b."""
    return b + weight * (a - b)


def joined(layer: nn.Conv2d, a: Tensor, b: Tensor) -> Tensor:
    """A 1×1 Conv of `a` and `b` side by side. On WASM, a Concat takes longer than the Conv."""
    of_a, of_b = layer.weight.split(layer.in_channels // 2, 1)
    return F.conv2d(a, of_a, layer.bias) + F.conv2d(b, of_b)


def lowered(x: Tensor) -> Tensor:
    """Back to the precision of training, after a step that needed float32."""
    return x.bfloat16() if torch.is_autocast_enabled(x.device.type) else x


class Whitening(nn.Module):
    """Scales up a kernel's response to detail, which in a photo is far weaker than brightness."""

    def forward(self, weight: Tensor) -> Tensor:
        return 8 * (weight - 0.8 * weight.mean((2, 3), keepdim=True))


class Head(nn.Module):
    """From pixels to features at half resolution."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.conv = conv(inputs, width, 4, 2)
        parametrize.register_parametrization(self.conv, "weight", Whitening())

    def features(self, centred: Tensor) -> Tensor:
        return self.conv(centred)

    def forward(self, pixels: Tensor) -> Tensor:
        # bfloat16 cannot hold an 8-bit pixel plus faint noise.
        with torch.autocast(pixels.device.type, enabled=False):
            features = self.features(pixels - 0.5)
        return lowered(features)


class Tail(nn.Module):
    """From features at half resolution to a correction of the pixels, at first zero."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.conv = zeroed(conv(width, 12))

    def forward(self, features: Tensor, share: Tensor | float = 1) -> Tensor:
        return F.pixel_shuffle(self.conv(features) * (0.125 * share), 2)


class Gate(nn.Module):
    """DEAM: a weight in 0..1 for every element of two feature maps."""

    def __init__(self, width: int, bias: float) -> None:
        super().__init__()
        self.squeeze = conv(2 * width, 16, 1)
        self.expand = conv(16, width, 1)
        assert self.expand.bias is not None
        nn.init.constant_(self.expand.bias, bias)

    def forward(self, a: Tensor, b: Tensor) -> Tensor:
        return torch.sigmoid(self.expand(F.relu(joined(self.squeeze, a, b))))


def merge(gate: nn.Module, a: Tensor, b: Tensor) -> Tensor:
    return mix(gate(a, b), a, b)


class Residual(nn.Module):
    def __init__(self, width: int, inner: int | None = None) -> None:
        super().__init__()
        self.first = conv(width, inner or width)
        self.second = zeroed(conv(inner or width, width))

    def forward(self, x: Tensor) -> Tensor:
        return x + self.second(F.relu(self.first(x)))


def residuals(
    width: int, count: int, inner: int | None = None, block: type[Residual] = Residual
) -> nn.Sequential:
    return nn.Sequential(*(block(width, inner) for _ in range(count)))


def down(inputs: int, outputs: int) -> nn.Module:
    return conv(inputs, outputs, 2, 2)


def up(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(conv(inputs, 4 * outputs, 1), nn.PixelShuffle(2))
