"""A network errs differently on a mirror image, so the mean of several views is better than any."""

from collections.abc import Sequence

from torch import Tensor

MIRRORS = ([2, 3], [2], [3])
"""The axes that each view after the first is mirrored along."""


def mirrored(views: Sequence[Tensor]) -> list[Tensor]:
    """Mirrors each view in its own way. A second call turns them back."""
    first, *others = views
    return [first, *(view.flip(MIRRORS[i]) for i, view in enumerate(others))]


def mean_of(views: Sequence[Tensor]) -> Tensor:
    first, *others = views
    return sum(others, first) / len(views) if others else first
