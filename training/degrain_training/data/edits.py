"""What happens to a photo after the camera. An edit acts alike on both halves of a pair."""

from io import BytesIO

import numpy as np
from numpy.random import Generator
from PIL import Image

from .camera import blur, jpeg
from .pictures import Pixels, log_uniform, resized, to_bytes, to_float, to_grey

KERNELS = (
    Image.Resampling.BICUBIC,
    Image.Resampling.BICUBIC,
    Image.Resampling.LANCZOS,
    Image.Resampling.BILINEAR,
)

type Pair = tuple[Pixels, Pixels]


def resizing(rng: Generator) -> float:
    return log_uniform(rng, 0.45, 0.95) if rng.random() < 0.55 else log_uniform(rng, 1.1, 2.8)


def edited(rng: Generator, pair: Pair, side: int, share: float) -> Pair:
    """Brings the pair to `side`. Each other edit is made with about the chance `share`."""
    halves = np.stack(pair)
    if rng.random() < share:
        grey = np.stack([to_grey(half) for half in halves])
        halves = grey + blur(halves - grey, log_uniform(rng, 1, 5))
    kernel = KERNELS[rng.integers(len(KERNELS))]
    halves = np.stack([resized(half, side, kernel) for half in halves])
    if rng.random() < 1.5 * share:
        halves += log_uniform(rng, 0.3, 2) * (halves - blur(halves, log_uniform(rng, 0.6, 2.4)))
    if rng.random() < 1.6 * share:
        halves = halves.clip(0, 1) ** log_uniform(rng, 0.4, 1.15)
    if rng.random() < 0.4 * share:
        halves *= log_uniform(rng, 0.7, 2.2) * np.exp(rng.normal(0, 0.1, (3, 1, 1)), dtype="f")
    if rng.random() < 0.3 * share:
        halves += rng.uniform(-0.6, 0.6) * (halves - halves.mean(1, keepdims=True))
    noisy, clean = halves.clip(0, 1)
    return noisy, clean


def compressed(rng: Generator, pixels: Pixels, low: int, high: int) -> Pixels:
    """As JPEG or WebP, at a quality within these bounds."""
    if rng.random() < 0.75:
        return jpeg(rng, pixels, low, high, 2 if rng.random() < 0.75 else 0)
    file = BytesIO()
    quality = int(rng.integers(max(low, 55), high + 1))
    Image.fromarray(to_bytes(pixels)).save(file, "WEBP", quality=quality, method=2)
    return to_float(Image.open(file))
