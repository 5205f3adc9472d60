"""Generated clean patches that photos lack: flat colour, gradients, text and line art."""

import string
from functools import cache

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from .pictures import Pixels, to_float

ALPHABET = list(string.ascii_letters + string.digits + " " * 12 + ".,:/()")


@cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def colour(rng: Generator) -> tuple[int, ...]:
    levels = (rng.integers(256, size=3), [rng.integers(256)] * 3, [0] * 3, [255] * 3)
    return tuple(map(int, levels[rng.choice(4, p=(0.4, 0.25, 0.15, 0.2))]))


def gradient(rng: Generator, side: int) -> Pixels:
    across, down = np.meshgrid(*[np.linspace(-1, 1, side)] * 2)
    ramp = rng.normal(0, 0.05) * across + rng.normal(0, 0.05) * down
    return (np.reshape(colour(rng), (3, 1, 1)) / 255 + ramp).clip(0, 1).astype(np.float32)


def flat(rng: Generator, side: int) -> Pixels:
    return to_float(Image.new("RGB", (side, side), colour(rng)))


def graphic(rng: Generator, side: int) -> Pixels:
    kind = rng.choice(("flat", "gradient", "text", "shapes"), p=(0.25, 0.1, 0.45, 0.2))
    if kind == "gradient":
        return gradient(rng, side)
    page = Image.new("RGB", (side, side), colour(rng))
    draw = ImageDraw.Draw(page)
    if kind != "flat":
        for _ in range(rng.integers(3) if kind == "text" else rng.integers(4, 40)):
            x, y = rng.integers(-side // 4, side, 2).tolist()
            width, height = rng.integers(side // 2, size=2).tolist()
            shape = (draw.rectangle, draw.ellipse, draw.line)[rng.integers(3)]
            shape((x, y, x + width, y + height), fill=colour(rng))
    if kind == "text":
        size, ink = int(rng.integers(9, 26)), colour(rng)
        for top in range(-int(rng.integers(size)), side, size * 3 // 2):
            words = "".join(rng.choice(ALPHABET, 2 * side // size + 2))
            draw.text((-3, top), words, ink, font(size))
    return to_float(page)


def surround(rng: Generator, side: int) -> NDArray[np.bool_]:
    """What lies beyond a picture's edge or corner. Most pictures are upright."""
    across, down = np.meshgrid(*[np.linspace(-1, 1, side)] * 2)
    first = np.pi / 2 * (rng.integers(4) if rng.random() < 0.75 else rng.uniform(0, 4))
    beyond = np.zeros((side, side), np.bool_)
    for angle in (first, first + np.pi / 2)[: 1 if rng.random() < 0.7 else 2]:
        beyond |= across * np.cos(angle) + down * np.sin(angle) > rng.uniform(-0.2, 0.95)
    return beyond
