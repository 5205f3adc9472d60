"""Clean patches, cut from photos. Arrays are float32, 3×H×W, in 0..1."""

from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image

type Pixels = NDArray[np.floating]
type Bytes = NDArray[np.uint8]

LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def picture_paths(root: Path, folder: str) -> list[Path]:
    """The pictures in or below every folder of this name, at any depth below `root`."""
    found = root.glob(f"**/{folder}/**/*")
    paths = sorted(path for path in found if path.suffix in {".png", ".jpg", ".webp"})
    if not paths:
        raise SystemExit(f"{root} has no pictures in {folder}/. See docs/training.md.")
    return paths


def read_folder(root: Path, folder: str) -> list[Bytes]:
    return [np.asarray(Image.open(path).convert("RGB")) for path in picture_paths(root, folder)]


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


def tiled(squares: list[Bytes], across: int) -> Bytes:
    return np.vstack([np.hstack(squares[i : i + across]) for i in range(0, len(squares), across)])


def busiest(rng: Generator, pictures: list[Bytes], side: int) -> Bytes:
    """The busiest of one crop from each picture."""
    crops = [cut(rng, p, min(side, *p.shape[:2])) for p in pictures]
    return max(crops, key=lambda c: np.sqrt(abs(np.diff(c[::4, :, 1].astype(np.int16)))).mean())


def resized(pixels: Pixels, side: int, kernel: Image.Resampling) -> Pixels:
    if pixels.shape[1] == side:
        return pixels
    return np.stack([np.asarray(Image.fromarray(p).resize((side, side), kernel)) for p in pixels])


def varied(rng: Generator, crop: Bytes, side: int) -> Pixels:
    pixels = resized(to_float(crop), side, Image.Resampling.LANCZOS).clip(0, 1)
    if rng.random() < 0.06:
        pixels = pixels[rng.permutation(3)]
    chance, grey = rng.random(), to_grey(pixels)
    if chance < 0.5:
        saturation = rng.uniform(0.3, 1) if chance < 0.3 else rng.uniform(1, 2.2)
        pixels = (grey + saturation * (pixels - grey)).clip(0, 1)
    elif chance < 0.56:
        # Coloured light, under which the channels share little of their detail.
        light = rng.permutation([1, rng.uniform(0.1, 1), rng.uniform(0.1, 0.7)])
        pixels = pixels * light.astype(np.float32).reshape(3, 1, 1)
    return turn(rng, pixels)


class Photos:
    def __init__(self, root: Path) -> None:
        self.pictures = read_folder(root, "clean")
        sides = np.sqrt([picture.size for picture in self.pictures])
        self.shares = np.cumsum(sides / sides.sum())[:-1]

    def pick(self, rng: Generator) -> Bytes:
        return self.pictures[np.searchsorted(self.shares, rng.random())]

    def patch(self, rng: Generator, side: int, zoom: float) -> Pixels:
        """A zoom above 1 looks like a camera's own pixels; below 1, like a web picture."""
        # Fine texture is easily mistaken for noise, so take the busiest of a few crops.
        pictures = [self.pick(rng) for _ in range(rng.integers(1, 3 if zoom > 1 else 5))]
        return varied(rng, busiest(rng, pictures, round(side / zoom)), side)

    def overview(self, rng: Generator, side: int, zoom: float) -> Pixels:
        """Four places of one photo, which like a whole photo has both plain and busy parts."""
        picture, half = self.pick(rng), round(side / zoom / 2)
        places = [busiest(rng, [picture] * int(rng.integers(1, n)), half) for n in (2, 3, 5, 7)]
        return varied(rng, tiled(places, 2), side)
