"""Batches of training patches. A batch depends only on the seed and its number."""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from .controls import controlled
from .examples import Batch, Example, Mix, add_gaussian, measured, published, sigma_map
from .graphics import flat, graphic
from .photo_pairs import PhotoPairs
from .pictures import Photos, to_grey
from .raw_pairs import raw_example
from .textures import striped

USES = 8
"""A photo gives this many patches: each of its quarters, twice."""
ROUND = 64
"""The patches of a group of photos are shuffled over this many batches."""


def stacked(examples: list[Example]) -> Batch:
    parts = zip(*examples, strict=True)
    return Batch(*(torch.from_numpy(np.stack(part, dtype=np.float32)) for part in parts))


def with_profiles(photos: Iterable[tuple[Example, Tensor]]) -> Batch:
    examples, profiles = zip(*photos, strict=True)
    return stacked(list(examples))._replace(profile=torch.cat(profiles))


class Batches:
    def __init__(self, folder: Path, mix: Mix, seed: int) -> None:
        self.mix, self.seed = mix, seed
        self.photos = Photos(folder)
        self.pair: Callable[[Generator, int], Example] | None = None
        if mix.noise == "photo":
            self.pair = PhotoPairs(folder, self.photos, mix).example
        elif mix.noise == "raw":
            self.pair = partial(raw_example, self.photos)
        self.photo = lru_cache(512)(self.make_photo)

    def gaussian(self, rng: Generator, side: int) -> Example:
        grey = rng.random() < self.mix.grey
        if rng.random() < 0.025:
            blank = to_grey(flat(rng, side)) if grey else flat(rng, side)
            return measured(blank, blank)
        untouched = rng.random() < self.mix.noiseless
        zoom = 1 if rng.random() < 0.6 else rng.uniform(0.5, 0.95)
        drawn = rng.random() < (0.7 if untouched else 0.02)
        clean = graphic(rng, side) if drawn else self.photos.patch(rng, side, zoom)
        if grey:
            clean = to_grey(clean)
        if not drawn:
            clean = published(rng, striped(rng, clean) if rng.random() < 0.04 else clean)
        sigma = sigma_map(rng, side, self.mix) * (not untouched)
        noisy = add_gaussian(rng, clean, sigma, grey)
        # Files hold clipped noise, and people will run these models on files too.
        return noisy.clip(0, 1) if rng.random() < 0.08 else noisy, clean, sigma

    def make_photo(self, number: int, side: int) -> tuple[Example, Tensor]:
        assert self.pair
        rng = np.random.default_rng((self.seed, number, 1))
        return controlled(rng, self.pair(rng, 2 * side))

    def photo_patch(self, number: int, side: int) -> tuple[Example, Tensor]:
        """A patch has the profile of a larger picture, as a tile has in use."""
        photo, use = divmod(number, USES)
        example, profile = self.photo(photo, side)
        top, left = side * (use & 1), side * (use >> 1 & 1)
        step = -1 if use >> 2 and self.mix.turnable else 1
        quarter = (part[:, top : top + side, left : left + side] for part in example)
        noisy, clean, sigma = (part[:, ::step, ::step] for part in quarter)
        return (noisy, clean, sigma), profile

    def batch(self, number: int, count: int, side: int) -> Batch:
        if not self.pair:
            rng = np.random.default_rng((self.seed, number))
            return stacked([self.gaussian(rng, side) for _ in range(count)])
        group, place = divmod(number, ROUND)
        order = np.random.default_rng((self.seed, group, 2)).permutation(ROUND * count)
        numbers = group * ROUND * count + order.reshape(ROUND, count)[place]
        return with_profiles(self.photo_patch(int(n), side) for n in numbers)

    def pictures(self, number: int, count: int, side: int) -> Batch:
        """Pictures to cut patches of `side` from."""
        if not self.pair:
            return self.batch(number, count, side + 16)
        return with_profiles(self.make_photo(number * count + n, side) for n in range(count))
