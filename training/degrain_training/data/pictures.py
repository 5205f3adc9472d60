"""Clean patches, cut from photos. Arrays are float32, 3×H×W, in 0..1."""

from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image

type Pixels = NDArray[np.float32]
type Bytes = NDArray[np.uint8]

LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def read_folder(folder: Path) -> list[Bytes]:
    paths = sorted(p for p in folder.rglob("*") if p.suffix in {".png", ".jpg", ".webp"})
    if not paths:
        raise SystemExit(f"No pictures in {folder}. See docs/training.md for the layout.")
    return [np.asarray(Image.open(path).convert("RGB")) for path in paths]


def to_float(picture: Bytes | Image.Image) -> Pixels:
    return np.ascontiguousarray(np.asarray(picture).transpose(2, 0, 1), np.float32) / 255


def to_bytes(pixels: Pixels) -> Bytes:
    return np.rint(pixels.clip(0, 1) * 255).astype(np.uint8).transpose(1, 2, 0)


def to_grey(pixels: Pixels) -> Pixels:
    return np.repeat(np.tensordot(LUMA, pixels, 1)[None], 3, 0)


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def turn(rng: Generator, pixels: Pixels) -> Pixels:
    """One of the square's eight symmetries."""
    if rng.random() < 0.5:
        pixels = pixels.transpose(0, 2, 1)
    return pixels[:, :: rng.choice((-1, 1)), :: rng.choice((-1, 1))]


def cut(rng: Generator, picture: Bytes, side: int) -> Bytes:
    top, left = (rng.integers(length - side + 1) for length in picture.shape[:2])
    return picture[top : top + side, left : left + side]


class Photos:
    def __init__(self, folder: Path) -> None:
        self.pictures = read_folder(folder)
        sides = np.sqrt([picture.size for picture in self.pictures])
        self.shares = np.cumsum(sides / sides.sum())[:-1]

    def patch(self, rng: Generator, side: int, zoom: float) -> Pixels:
        """A zoom above 1 looks like a camera's own pixels; below 1, like a web picture."""
        picture = self.pictures[np.searchsorted(self.shares, rng.random())]
        span = min(round(side / zoom), *picture.shape[:2])
        # Flat sky teaches little, so take the busier of two crops some of the time.
        crops = [cut(rng, picture, span) for _ in range(rng.integers(1, 3))]
        crop = max(crops, key=lambda c: np.diff(c[::4, ::2, 1].astype(np.float32)).std())
        if span == side:
            pixels = to_float(crop)
        else:
            planes = (Image.fromarray(plane) for plane in to_float(crop))
            resized = [np.asarray(p.resize((side, side), Image.Resampling.LANCZOS)) for p in planes]
            pixels = np.stack(resized).clip(0, 1)
        if rng.random() < 0.15:
            pixels = pixels[rng.permutation(3)]
        return turn(rng, pixels)
