"""A network errs differently on a mirror image, so the mean of several views is better than any."""

from collections.abc import Callable

from torch import Tensor

MIRRORS = ([2, 3], [2], [3])
"""The axes that each view after the first is mirrored along."""


def mirrored(network: Callable[[Tensor], Tensor], pixels: Tensor, views: int) -> list[Tensor]:
    """The result of each view after the first, the right way round."""
    return [network(pixels.flip(axes)).flip(axes) for axes in MIRRORS[: views - 1]]


def mean_of(first: Tensor, others: list[Tensor]) -> Tensor:
    return sum(others, first) / (1 + len(others)) if others else first
