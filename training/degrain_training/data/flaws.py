"""Stars, which must stay, and a sensor's hot pixels and banding, which must go."""

import numpy as np
from numpy.random import Generator

from .camera import blur, smooth_field, white
from .pictures import Pixels, log_uniform


def starry(rng: Generator, scene: Pixels) -> Pixels:
    """A night sky, with a trace of the scene as its clouds. Every star has the lens's blur."""
    side = scene.shape[1]
    colour = log_uniform(rng, 0.03, 0.35) * np.exp(0.2 * white(rng, 3, 1, 1))
    sky = colour * (1 + rng.uniform(0, 0.15) * smooth_field(rng, side, 3))
    if rng.random() < 0.4:
        sky = sky + rng.uniform(0, 0.4) * blur(scene, rng.uniform(0.5, 3))
    count = round(side**2 * log_uniform(rng, 1e-3, 1.5e-2))
    peaks = log_uniform(rng, 0.04, 0.16) * (1 + rng.pareto(rng.uniform(1.1, 2.5), count))
    warmth = rng.normal(0, rng.uniform(0.1, 0.45), count) * np.array([[1], [0], [-1]])
    places = rng.uniform(0, side, (2, count, 1))
    if rng.random() < 0.4:
        places = places.round()
    # The earth's turning draws stars out a little.
    radii = 0.5 * 2.8 ** (rng.random() ** 1.6) * rng.uniform(1, 1.15, (2, 1, 1))
    down, across = np.exp(-0.5 * np.square((np.arange(side) - places) / radii).clip(0, 60))
    stars = (down.T * (peaks * np.exp(warmth))[:, None]) @ across
    night: Pixels = (sky + stars).clip(0, 1).astype(np.float32)
    return night


def with_hot_pixels(rng: Generator, noisy: Pixels) -> Pixels:
    side = noisy.shape[1]
    count = 1 + round(side**2 * log_uniform(rng, 1e-4, 3e-3))
    rows, columns = rng.integers(side, size=(2, count))
    lit = (rng.integers(3, size=count) == np.arange(3)[:, None]) | (
        rng.random(count) < rng.random()
    )
    heat = rng.uniform(0.25, 1, count) if rng.random() < 0.4 else np.ones(count)
    spots = np.zeros_like(noisy)
    spots[:, rows, columns] = lit * np.where(rng.random(count) < 0.05, -heat, heat)
    return (noisy + spots).clip(0, 1)


def with_banding(rng: Generator, noisy: Pixels) -> Pixels:
    """Rows, or columns once the camera is turned, that are each off by their own amount."""
    lines = white(rng, 1, noisy.shape[1], 1)
    if rng.random() < 0.3:
        lines = lines + rng.uniform(0.3, 1.5) * white(rng, 3, noisy.shape[1], 1)
    if rng.random() < 0.4:
        lines = blur(lines, rng.uniform(0.4, 1.2))
    lines = lines * log_uniform(rng, 1.5, 8) / 255 / lines.std()
    return noisy + (lines if rng.random() < 0.6 else lines.transpose(0, 2, 1))
