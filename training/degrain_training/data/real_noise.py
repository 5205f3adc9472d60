"""Noise from real cameras: phone pairs, and flat patches of JPEGs that have no clean twin."""

import math
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy import fft

from .camera import white
from .edits import Pair
from .pictures import Bytes, Pixels, cut, picture_paths, read_folder, tiled, to_float, turn


def detrended(patch: Bytes) -> Pixels:
    """What a cubic surface leaves of each channel."""
    pixels = to_float(patch)
    y, x = np.meshgrid(*[np.linspace(-1, 1, len(patch))] * 2)
    terms = np.stack([(x**i * y**j).ravel() for i in range(4) for j in range(4 - i)], 1)
    basis = np.linalg.qr(terms)[0].astype(np.float32)
    trend: Pixels = pixels.reshape(3, -1) @ basis @ basis.T
    return pixels - trend.reshape(pixels.shape)


class RealNoise:
    def __init__(self, root: Path) -> None:
        self.patches = [detrended(patch) for patch in read_folder(root, "noise")]
        halves = (read_folder(root, f"sidd/{half}") for half in ("noisy", "gt"))
        photos: dict[str, list[Bytes]] = {}
        # PHOTO_BLOCK.webp
        for path, *pair in zip(picture_paths(root, "sidd/noisy"), *halves, strict=True):
            photos.setdefault(path.stem.split("_")[0], []).append(np.concatenate(pair, 2))
        self.phone_photos = list(photos.values())

    def phone(self, rng: Generator, side: int) -> Pair:
        """Blocks of one photo, side by side."""
        blocks = self.phone_photos[rng.integers(len(self.phone_photos))]
        across = max(2, math.ceil(side / len(blocks[0])))
        chosen = rng.integers(len(blocks), size=across**2)
        if rng.random() < 0.2:
            chosen[:] = chosen[0]
        squares = [cut(rng, blocks[i], math.ceil(side / across)) for i in chosen]
        pair = turn(rng, to_float(tiled(squares, across)[:side, :side]))
        return (pair[2::-1], pair[:2:-1]) if rng.random() < 0.25 else (pair[:3], pair[3:])

    def field(self, rng: Generator, side: int) -> Pixels:
        """One patch's noise, or new noise with its spectrum, over a whole picture."""
        patch = turn(rng, self.patches[rng.integers(len(self.patches))])
        start = rng.integers(len(patch[0]), size=2)
        noise = np.pad(patch, ((0, 0), (0, side), (0, side)), "symmetric")
        noise = noise[:, start[0] : start[0] + side, start[1] : start[1] + side]
        if rng.random() < 0.5:
            return noise if rng.random() < 0.5 else -noise
        phases = fft.rfft2(white(rng, side, side))
        fresh: Pixels = fft.irfft2(fft.rfft2(noise) * phases / (abs(phases) + 1e-9), (side, side))
        return fresh
