"""A residual block that learns to give the same result in 8-bit integers as in floats."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .layers import Residual

LARGEST_WEIGHT = 63
"""Seven bits. With eight, processors without VNNI would saturate as they add two products."""
ZERO_POINTS = (128, 0, 128)
"""Of a block's input, its inner features and its result. The second makes the ReLU."""


def rounded(x: Tensor) -> Tensor:
    """Gradients pass as if nothing had been rounded."""
    return x + (x.round() - x).detach()


def weight_steps(weight: Tensor) -> Tensor:
    """One for each output channel."""
    return weight.detach().abs().amax((1, 2, 3), keepdim=True).clamp(1e-3) / LARGEST_WEIGHT


def on_grid(weight: Tensor) -> Tensor:
    steps = weight_steps(weight)
    return rounded(weight / steps) * steps


class Int8Residual(Residual):
    """In training, every second patch is rounded as the int8 graph rounds it."""

    def __init__(self, width: int, inner: int | None = None) -> None:
        super().__init__(width, inner)
        self.log_steps = nn.Parameter(torch.full((3,), math.log(1 / 32)))

    def stored(self, x: Tensor, place: int) -> Tensor:
        step, zero = self.log_steps[place].exp(), ZERO_POINTS[place]
        kept = rounded((x.float() / step).clamp(-zero, 255 - zero)) * step
        odd = torch.arange(len(x), device=x.device).view(-1, 1, 1, 1) % 2 == 1
        return torch.where(odd, kept.to(x.dtype), x)

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return super().forward(x)

        def through(layer: nn.Conv2d, features: Tensor) -> Tensor:
            return F.conv2d(features, on_grid(layer.weight), layer.bias, padding=1)

        inner = self.stored(F.relu(through(self.first, self.stored(x, 0))), 1)
        return x + self.stored(through(self.second, inner), 2)

    @torch.no_grad()
    def settle(self) -> None:
        """Makes the weights those that training used, so that every graph can share them."""
        for layer in (self.first, self.second):
            layer.weight.copy_(on_grid(layer.weight))
