"""Batches of (noisy, clean, σ map). A batch depends only on the seed and its number."""

from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from scipy import ndimage
from torch import Tensor

from .camera import blur, jpeg, photograph, smooth_field, white
from .graphics import flat, graphic, surround
from .pictures import (
    Photos,
    Pixels,
    cut,
    log_uniform,
    read_folder,
    to_bytes,
    to_float,
    to_grey,
    turn,
)
from .textures import striped

type Noise = Literal["gaussian", "photo"]
type Example = tuple[Pixels, Pixels, Pixels]


class Batch(NamedTuple):
    noisy: Tensor
    clean: Tensor
    sigma: Tensor


class Mix(NamedTuple):
    """The kind of noise that a model learns, and the shares of some kinds of patch."""

    noise: Noise
    grey: float
    varying: float
    """Of those with Gaussian noise."""
    noiseless: float
    usual: tuple[float, float] = (8, 60)
    """The range of most uniform σ."""


def sigma_map(rng: Generator, side: int, mix: Mix) -> Pixels:
    """Uniform, or a smooth random field, within 0..80."""
    if rng.random() < mix.varying:
        field = rng.uniform(2, 16) * smooth_field(rng, side, 2 + side // 96)
        return (rng.uniform(5, 70) + field[None]).clip(0, 80) / 255
    level = log_uniform(rng, *mix.usual) if rng.random() < 0.8 else rng.uniform(0, 80)
    return np.full((1, side, side), level / 255, np.float32)


def published(rng: Generator, clean: Pixels) -> Pixels:
    """Most photos in circulation have less detail in colour than in brightness."""
    chance = rng.random()
    if chance < 0.35:
        return jpeg(rng, clean, 80, 97, subsampling=2)
    if chance < 0.7:
        grey = to_grey(clean)
        return (grey + blur(clean - grey, rng.uniform(0.7, 1.5))).clip(0, 1)
    return clean


def add_gaussian(rng: Generator, clean: Pixels, sigma: Pixels, grey: bool) -> Pixels:
    return clean + sigma * white(rng, 1 if grey else 3, *clean.shape[1:])


def measured(noisy: Pixels, clean: Pixels) -> Example:
    """Adds the local level of the noise. The wide window keeps the grain itself out of it."""
    variance = np.square(noisy - clean).mean(0)
    for _ in range(2):
        variance = ndimage.uniform_filter(variance, 17)
    return noisy, clean, np.sqrt(variance.clip(0))[None]


def framed(rng: Generator, example: Example, grey: bool) -> Example:
    """Covers a part with noiseless colour or text, as around a photo in a frame or a screenshot."""
    noisy, clean, sigma = example
    side = clean.shape[-1]
    page = to_float(to_bytes(graphic(rng, side) if rng.random() < 0.3 else flat(rng, side)))
    if grey:
        page = to_grey(page)
    covered = surround(rng, side)
    return np.where(covered, page, noisy), np.where(covered, page, clean), sigma * ~covered


class Batches:
    def __init__(self, folder: Path, mix: Mix, seed: int) -> None:
        self.mix, self.seed = mix, seed
        self.photos = Photos(folder)
        if mix.noise == "photo":
            halves = (read_folder(folder, f"sidd/{half}") for half in ("noisy", "gt"))
            self.pairs = [np.concatenate(pair, 2) for pair in zip(*halves, strict=True)]

    def scene(self, rng: Generator, side: int, grey: bool, zoom: float, drawn: float) -> Pixels:
        clean = graphic(rng, side) if rng.random() < drawn else self.photos.patch(rng, side, zoom)
        return to_grey(clean) if grey else clean

    def sharp_scene(self, rng: Generator, side: int, grey: bool, drawn: float) -> Pixels:
        zoom = 1 if rng.random() < 0.6 else rng.uniform(0.5, 0.95)
        if rng.random() < drawn:
            return self.scene(rng, side, grey, zoom, 1)
        photo = self.scene(rng, side, grey, zoom, 0)
        return published(rng, striped(rng, photo) if rng.random() < 0.04 else photo)

    def gaussian(self, rng: Generator, side: int, grey: bool) -> Example:
        untouched = rng.random() < self.mix.noiseless
        clean = self.sharp_scene(rng, side, grey, 0.7 if untouched else 0.02)
        sigma = sigma_map(rng, side, self.mix) * (not untouched)
        noisy = add_gaussian(rng, clean, sigma, grey)
        # Files hold clipped noise, and people will run these models on files too.
        return noisy.clip(0, 1) if rng.random() < 0.08 else noisy, clean, sigma

    def phone(self, rng: Generator, side: int, grey: bool) -> Example:
        pair = turn(rng, to_float(cut(rng, self.pairs[rng.integers(len(self.pairs))], side)))
        noisy, clean = pair[:3], pair[3:]
        if rng.random() < 0.3:
            noisy, clean = noisy[::-1], clean[::-1]
        if grey:
            noisy, clean = to_grey(noisy), to_grey(clean)
        return measured(jpeg(rng, noisy, 75, 98) if rng.random() < 0.12 else noisy, clean)

    def camera(self, rng: Generator, side: int, grey: bool) -> Example:
        zoom = 1 if rng.random() < 0.2 else rng.uniform(1.1, 2.8)
        clean = self.scene(rng, side, grey, zoom, 0.04)
        if rng.random() < 0.25:
            clean = blur(clean, rng.uniform(0.5, 1.5))
        if rng.random() < 0.5:
            clean = clean * rng.uniform(0.3, 1)
        return measured(photograph(rng, clean, grey), clean)

    def clipped(self, rng: Generator, side: int, grey: bool) -> Example:
        clean = self.sharp_scene(rng, side, grey, 0.04)
        sigma = sigma_map(rng, side, self.mix)
        if rng.random() < 0.3:
            sigma = sigma * log_uniform(rng, 0.15, 1)
        noisy = to_float(to_bytes(add_gaussian(rng, clean, sigma, grey)))
        if rng.random() < 0.15:
            return measured(jpeg(rng, noisy, 70, 98), clean)
        return noisy, clean, sigma

    def untouched(self, rng: Generator, side: int, grey: bool) -> Example:
        clean = to_float(to_bytes(self.sharp_scene(rng, side, grey, 0.25)))
        return measured(clean, clean)

    def example(self, rng: Generator, side: int) -> Example:
        grey = rng.random() < self.mix.grey
        if rng.random() < 0.025:
            blank = to_grey(flat(rng, side)) if grey else flat(rng, side)
            return measured(blank, blank)
        if self.mix.noise == "gaussian":
            return self.gaussian(rng, side, grey)
        sources = (self.phone, self.camera, self.clipped, self.untouched)
        shares = (0.5, 0.25, 0.25 - self.mix.noiseless, self.mix.noiseless)
        example = sources[rng.choice(4, p=shares)](rng, side, grey)
        return framed(rng, example, grey) if rng.random() < 0.1 else example

    def batch(self, number: int, count: int, side: int) -> Batch:
        rng = np.random.default_rng((self.seed, number))
        parts = zip(*(self.example(rng, side) for _ in range(count)), strict=True)
        noisy, clean, sigma = (torch.from_numpy(np.stack(p, dtype=np.float32)) for p in parts)
        return Batch(noisy, clean, sigma)
