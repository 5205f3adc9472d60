"""Film grain, and the grain that editors add."""

import numpy as np
from numpy.random import Generator

from .camera import blur, sensor_spread, white
from .pictures import LUMA, Pixels, log_uniform


def clumps(rng: Generator, radius: float, *shape: int) -> Pixels:
    noise = blur(white(rng, *shape), radius)
    return noise / noise.std()


def film_grain(rng: Generator, scene: Pixels, grey: bool, coarse: bool) -> Pixels:
    """The scene with grain. It is `coarse` in a scan that resolves more than the film did."""
    side = scene.shape[1]
    radius = log_uniform(rng, 0.55, 2.5) if coarse else log_uniform(rng, 0.3, 1.1)
    noise = clumps(rng, radius, 1, side, side)
    if rng.random() < 0.3:
        noise += rng.uniform(0.1, 0.6) * clumps(rng, radius * rng.uniform(1.6, 3), 1, side, side)
    if rng.random() < 0.2:
        # The scanner's own noise.
        noise += rng.uniform(0.1, 0.5) * white(rng, 1, side, side)
    if rng.random() < 0.15:
        noise += rng.uniform(-0.15, 0.15) * (noise**2 - noise.var())
    if not grey and rng.random() < 0.5:
        dyes = clumps(rng, radius * log_uniform(rng, 1, 2.5), 3, side, side)
        noise = noise + log_uniform(rng, 0.1, 1.6) * dyes

    tone = np.tensordot(LUMA, scene, 1).clip(0, 1)[None]
    chance = rng.random()
    if chance < 0.6:
        middle = 4 * tone * (1 - tone) + log_uniform(rng, 0.002, 0.3)
        noise = noise * middle ** rng.uniform(0.2, 0.9) * (1 + rng.uniform(-0.6, 0.6) * tone)
    elif chance < 0.75:
        noise = noise * sensor_spread(rng, tone)
    level = log_uniform(rng, 2.5, 10) if rng.random() < 0.3 else log_uniform(rng, 7, 32)
    return scene + level / 255 / noise.std() * noise
