"""A simulated camera: sensor noise, as demosaicing, in-camera processing and JPEG leave it."""

from io import BytesIO

import numpy as np
from numpy.random import Generator
from PIL import Image
from scipy import ndimage

from .pictures import LUMA, Pixels, log_uniform, to_bytes, to_float

GAMMA = 2.2
TENT = np.array([0.5, 1, 0.5], np.float32)
CROSS = np.array([[0, 1, 0], [1, 4, 1], [0, 1, 0]], np.float32) / 4


def smooth_field(rng: Generator, side: int, knots: int) -> Pixels:
    """White noise of `knots` values a side, enlarged smoothly."""
    coarse = Image.fromarray(white(rng, knots, knots))
    return np.asarray(coarse.resize((side, side), Image.Resampling.BICUBIC))


def blur(values: Pixels, radius: float) -> Pixels:
    blurred: Pixels = ndimage.gaussian_filter(values, radius, truncate=3, axes=(-2, -1))
    return blurred


def white(rng: Generator, *shape: int) -> Pixels:
    return rng.standard_normal(shape, np.float32)


def demosaiced(rng: Generator, side: int) -> Pixels:
    """White noise on a Bayer mosaic, after white balance and demosaicing."""
    rows, columns = (np.indices((side, side)) + rng.integers(2, size=(2, 1, 1))) % 2
    sites = np.stack([rows + columns == 0, rows != columns, rows + columns == 2])
    gains = np.array([rng.uniform(1, 1.8), 1, rng.uniform(1, 1.8)], np.float32)
    mosaic = white(rng, side, side) * sites * gains[:, None, None]
    green = ndimage.convolve(mosaic[1], CROSS, mode="mirror")
    # Better demosaicing interpolates the difference from green, so channels share their grain.
    guide = green * rng.uniform(0, 1)
    rest = mosaic[::2] - guide * sites[::2]
    for axis in (1, 2):
        rest = ndimage.convolve1d(rest, TENT, axis, mode="mirror")
    return np.stack([rest[0] + guide, green, rest[1] + guide])


def grain(rng: Generator, side: int) -> Pixels:
    """Noise of unit variance with one camera's grain size and colour."""
    noise = demosaiced(rng, side) if rng.random() < 0.8 else white(rng, 3, side, side)
    luma = np.tensordot(LUMA, noise, 1)
    chroma = noise - luma
    if rng.random() < 0.75:
        luma = blur(luma, rng.uniform(0.3, 1.0) if rng.random() < 0.85 else rng.uniform(1, 1.6))
    if rng.random() < 0.5:
        luma += rng.uniform(0.2, 1.5) * (luma - blur(luma, rng.uniform(0.8, 2)))
    luma /= luma.std()
    if rng.random() < 0.3:
        mottle = blur(white(rng, side, side), rng.uniform(1.5, 3.5))
        luma += rng.uniform(0.1, 0.45) / mottle.std() * mottle
    if rng.random() < 0.3:
        # In-camera noise reduction flattens faint grain and leaves the specks.
        luma = np.sign(luma) * np.abs(luma) ** rng.uniform(1, 1.4)
    if rng.random() < 0.75:
        chroma = blur(chroma, log_uniform(rng, 0.7, 4.5))
        amount = log_uniform(rng, 0.25, 1.3)
    else:
        amount = log_uniform(rng, 0.5, 2)
    noise = luma / luma.std() + amount / chroma.std() * chroma
    return noise / noise.std()


def jpeg(
    rng: Generator, pixels: Pixels, low: int, high: int, subsampling: int | None = None
) -> Pixels:
    """Saves and reloads, with the block grid at a random offset."""
    top, left = rng.integers(8, size=2)
    padded = np.pad(to_bytes(pixels), ((top, 0), (left, 0), (0, 0)), "edge")
    file = BytesIO()
    quality = int(rng.integers(low, high + 1))
    subsampling = int(rng.integers(3)) if subsampling is None else subsampling
    Image.fromarray(padded).save(file, "JPEG", quality=quality, subsampling=subsampling)
    return to_float(Image.open(file))[:, top:, left:]


def sensor_spread(rng: Generator, scene: Pixels) -> Pixels:
    """Shot and read noise in linear light, carried through a tone curve's slope. Its mean is 1."""
    shared = rng.uniform(0.3, 1)
    tone = (1 - shared) * scene + shared * scene.mean(0) + 0.02
    toe = log_uniform(rng, 0.03, 0.3)
    spread = np.sqrt(tone**GAMMA + log_uniform(rng, 5e-4, 0.05)) / (tone + toe) ** (GAMMA - 1)
    spread *= 1 - rng.uniform(0, 0.8) * tone**2
    return spread / spread.mean()


def busy_spread(rng: Generator, scene: Pixels) -> Pixels:
    """A camera's own noise reduction holds back at edges and in texture, which keep more noise."""
    green = scene[1]
    activity = blur(abs(green - blur(green, 2)), rng.uniform(1.5, 4))
    return 1 + rng.uniform(0, 1.2) * activity / (activity + log_uniform(rng, 0.004, 0.02))


def without_faint_detail(rng: Generator, scene: Pixels, radius: float) -> Pixels:
    """Our clean photos have a little grain of their own, which a network would learn to keep."""
    detail = scene - blur(scene, radius)
    faint = (log_uniform(rng, 0.7, 3.5) / 255) ** 2
    return scene - detail * faint / (faint + blur(np.square(detail).mean(0), radius + 1))


def photograph(rng: Generator, scene: Pixels) -> Pixels:
    """The scene as a camera at high ISO would save it."""
    level = log_uniform(rng, 2, 12) if rng.random() < 0.8 else log_uniform(rng, 10, 32)
    spread = sensor_spread(rng, scene) * (busy_spread(rng, scene) if rng.random() < 0.7 else 1)
    noisy = scene + level / 255 / spread.mean() * spread * grain(rng, scene.shape[1])
    chance = rng.random()
    if chance < 0.3:
        return to_float(to_bytes(noisy))
    return jpeg(rng, noisy, *((90, 99) if chance < 0.87 else (65, 90)))
