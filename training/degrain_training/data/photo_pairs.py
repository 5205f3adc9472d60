"""Noisy and clean pictures for the photo models, as people drop them: edited and saved again."""

from pathlib import Path

import numpy as np
from numpy.random import Generator

from .camera import (
    blur,
    busy_spread,
    photograph,
    sensor_spread,
    smooth_field,
    white,
    without_faint_detail,
)
from .edits import Pair, compressed, edited, resizing
from .examples import Example, Mix, add_gaussian, measured, published, sigma_map
from .film import film_grain
from .flaws import starry, with_banding, with_hot_pixels
from .graphics import flat, graphic, surround
from .pictures import Photos, Pixels, log_uniform, to_bytes, to_float, to_grey
from .real_noise import RealNoise
from .textures import striped


def framed(rng: Generator, pair: Pair) -> Pair:
    """Covers a part with noiseless colour or text, as around a photo in a frame or a screenshot."""
    noisy, clean = pair
    side = clean.shape[-1]
    page = to_float(to_bytes(graphic(rng, side) if rng.random() < 0.4 else flat(rng, side)))
    covered = surround(rng, side)
    return np.where(covered, page, noisy), np.where(covered, page, clean)


def flawed(rng: Generator, pair: Pair) -> Pair:
    noisy, clean = pair
    if rng.random() < 0.08:
        # Correcting a lens's dark corners raises their noise.
        uneven = np.exp(rng.uniform(0.1, 0.35) * smooth_field(rng, len(clean[0]), 2))
        noisy = clean + uneven * (noisy - clean)
    if rng.random() < 0.14:
        noisy = with_banding(rng, noisy)
    if rng.random() < 0.12:
        noisy = with_hot_pixels(rng, noisy)
    return noisy, clean


class PhotoPairs:
    def __init__(self, folder: Path, photos: Photos, mix: Mix) -> None:
        self.photos, self.mix = photos, mix
        self.real = RealNoise(folder)

    def scene(self, rng: Generator, side: int, zoom: float) -> Pixels:
        if rng.random() < 0.03:
            return graphic(rng, side)
        view = self.photos.patch if rng.random() < 0.3 else self.photos.overview
        return view(rng, side, zoom)

    def sharp_scene(self, rng: Generator, side: int) -> Pixels:
        """As a published picture looks."""
        scene = self.scene(rng, side, 1 if rng.random() < 0.6 else rng.uniform(0.55, 0.95))
        return published(rng, striped(rng, scene) if rng.random() < 0.04 else scene)

    def soft_scene(self, rng: Generator, side: int) -> Pixels:
        """As a camera's own pixels look."""
        zoom = 1 if rng.random() < 0.15 else rng.uniform(1.1, 2.8)
        scene = self.scene(rng, side, zoom)
        if rng.random() < 0.75:
            scene = without_faint_detail(rng, scene, 0.5 + 0.4 * zoom)
        if rng.random() < 0.25:
            scene = blur(scene, rng.uniform(0.5, 1.5))
        return scene * rng.uniform(0.3, 1) if rng.random() < 0.5 else scene

    def camera(self, rng: Generator, side: int) -> Pair:
        clean = self.soft_scene(rng, side)
        return photograph(rng, clean), clean

    def sampled(self, rng: Generator, side: int) -> Pair:
        clean, noise = self.soft_scene(rng, side), self.real.field(rng, side)
        level = log_uniform(rng, 0.7, 1.8) * sensor_spread(rng, clean) ** rng.random()
        return clean + level * busy_spread(rng, clean) * noise, clean

    def night(self, rng: Generator, side: int) -> Pair:
        clean, chance = starry(rng, self.scene(rng, side, 1.5)), rng.random()
        if chance < 0.5:
            return clean + log_uniform(rng, 3, 14) / 255 * white(rng, 3, side, side), clean
        return photograph(rng, clean) if chance < 0.8 else clean + self.real.field(rng, side), clean

    def film(self, rng: Generator, side: int) -> Pair:
        sharp, grey = rng.random() < 0.68, rng.random() < 0.33
        clean = self.sharp_scene(rng, side) if sharp else self.scene(rng, side, rng.uniform(1, 3))
        if grey:
            clean = to_grey(clean)
        return film_grain(rng, clean, grey, coarse=not sharp or rng.random() < 0.08), clean

    def gaussian(self, rng: Generator, side: int) -> Pair:
        clean, sigma = self.sharp_scene(rng, side), sigma_map(rng, side, self.mix)
        if rng.random() < 0.25:
            sigma = sigma * log_uniform(rng, 0.15, 1)
        return add_gaussian(rng, clean, sigma, grey=False), clean

    def noiseless(self, rng: Generator, side: int) -> Pair:
        """Clean, or only compressed."""
        chance = rng.random()
        if chance < 0.12:
            blank = to_grey(flat(rng, side)) if chance < 0.05 else flat(rng, side)
            return blank, blank
        clean = graphic(rng, side) if chance < 0.18 else self.sharp_scene(rng, side)
        clean = to_float(to_bytes(to_grey(clean) if rng.random() < self.mix.grey else clean))
        return clean if rng.random() < 0.3 else compressed(rng, clean, 25, 85), clean

    def example(self, rng: Generator, side: int) -> Example:
        if rng.random() < self.mix.noiseless:
            return measured(*self.noiseless(rng, side))
        if rng.random() < self.mix.phone:
            pair = self.real.phone(rng, side)
            return measured(*(framed(rng, pair) if rng.random() < 0.25 else pair))
        # Each source, its share, and the chance that its pictures were edited.
        sources = (
            (self.real.phone, 0.05, 0.5),
            (self.camera, 0.32, 0.75),
            (self.sampled, 0.15, 0.75),
            (self.film, 0.35, 0.2),
            (self.gaussian, 0.10, 0.1),
            (self.night, 0.03, 0.2),
        )
        source, _, editing = sources[rng.choice(len(sources), p=[s[1] for s in sources])]
        edits = rng.random() < editing
        scale = resizing(rng) if edits and rng.random() < 0.4 else 1
        noisy, clean = flawed(rng, source(rng, round(side / scale)))
        pair = noisy.clip(0, 1), clean
        if edits:
            pair = edited(rng, pair, side, 0.25)
        if rng.random() < 0.08:
            pair = framed(rng, pair)
        noisy, clean = map(to_grey, pair) if rng.random() < 0.7 * self.mix.grey else pair
        if rng.random() < (0.4 if edits else 0.08):
            noisy = compressed(rng, noisy, 60, 96)
        elif rng.random() < 0.9:
            noisy = to_float(to_bytes(noisy))
        return measured(noisy, clean)
