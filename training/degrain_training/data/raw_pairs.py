"""A Bayer sensor's data as the app hands it to the network, and the scene that it recorded.

The app interpolates the white-balanced mosaic with a fixed filter, which keeps every measured
value, and encodes it as it does any linear light. The top left pixel is always red.
"""

import numpy as np
from numpy.random import Generator
from scipy import ndimage

from .camera import GAMMA, blur, smooth_field, white, without_faint_detail
from .examples import Example, measured
from .flaws import starry
from .graphics import flat, graphic
from .pictures import Photos, Pixels, log_uniform
from .textures import striped

CROSSTALK = np.array([[-0.38, 0.33, 0.05], [0.08, -0.24, 0.16], [0.03, 0.28, -0.31]])
"""How much less pure than sRGB's primaries a usual sensor's filters are."""
POWERS = (0.43, 0.37, 0.31, 0.25, 0.2, 0.15)


def sites(side: int) -> Pixels:
    rows, columns = np.indices((side, side)) % 2
    return np.stack([rows + columns == 0, rows != columns, rows + columns == 2]).astype(np.float32)


def interpolated(mosaic: Pixels) -> Pixels:
    """The linear filter of Malvar, He and Cutler (2004)."""

    def pairs(values: Pixels, axis: int, reach: int) -> Pixels:
        taps = np.zeros(2 * reach + 1, np.float32)
        taps[[0, -1]] = 1
        summed: Pixels = ndimage.convolve1d(values, taps, axis, mode="mirror")
        return summed

    down, across = pairs(mosaic, 0, 1), pairs(mosaic, 1, 1)
    far_down, far_across, corners = pairs(mosaic, 0, 2), pairs(mosaic, 1, 2), pairs(down, 1, 1)
    green = (4 * mosaic + 2 * (down + across) - far_down - far_across) / 8
    opposite = (6 * mosaic + 2 * corners - 1.5 * (far_down + far_across)) / 8
    beside = (5 * mosaic + 4 * across - corners - far_across + far_down / 2) / 8
    above = (5 * mosaic + 4 * down - corners - far_down + far_across / 2) / 8
    by_site = {
        (0, 0): (mosaic, green, opposite),
        (0, 1): (beside, mosaic, above),
        (1, 0): (above, mosaic, beside),
        (1, 1): (opposite, green, mosaic),
    }
    result = np.empty((3, *mosaic.shape), np.float32)
    for (row, column), planes in by_site.items():
        result[:, row::2, column::2] = [plane[row::2, column::2] for plane in planes]
    return result


def scene(rng: Generator, photos: Photos, side: int) -> Pixels:
    chance = rng.random()
    if chance < 0.04:
        return graphic(rng, side) if chance < 0.03 else flat(rng, side)
    view = photos.patch if rng.random() < 0.3 else photos.overview
    if chance < 0.1:
        return starry(rng, view(rng, side, 1.5))
    if chance < 0.62:
        sharp = view(rng, side, 1 if rng.random() < 0.5 else rng.uniform(0.55, 0.95))
        return striped(rng, sharp) if rng.random() < 0.1 else sharp
    zoom = rng.uniform(1, 2.4)
    soft = without_faint_detail(rng, view(rng, side, zoom), 0.5 + 0.4 * zoom)
    return blur(soft, rng.uniform(0.4, 1.2)) if rng.random() < 0.3 else soft


def in_camera_colours(rng: Generator, picture: Pixels) -> Pixels:
    """Linear and white-balanced."""
    light = (picture.clip(0, 1) + rng.uniform(0, 0.04)) ** rng.uniform(1.6, GAMMA + 0.2)
    if rng.random() < 0.3:
        # A tone curve's shoulder, undone.
        light = light / (1.1 - rng.uniform(0, 0.8) * light.max(0))
    purity = 0 if rng.random() < 0.2 else rng.uniform(0.4, 1.4) * rng.uniform(0.7, 1.3, (3, 1))
    matrix = (np.eye(3) + purity * CROSSTALK).astype(np.float32)
    exposure = log_uniform(rng, 0.3, 1.8) if rng.random() < 0.6 else log_uniform(rng, 0.02, 0.5)
    return exposure * np.tensordot(matrix, light, 1).clip(0)


def read_out(rng: Generator, light: Pixels, electron: float, read: float) -> Pixels:
    """What the sensor reports, with black at 0 and saturation at 1."""
    side = len(light)
    values = electron * rng.poisson(light / electron) + read * white(rng, side, side)
    if rng.random() < 0.3:
        lines = log_uniform(rng, 0.05, 0.4) * read * white(rng, side, 1)
        values += lines if rng.random() < 0.75 else lines.T
    if rng.random() < 0.25:
        count = 1 + round(side**2 * log_uniform(rng, 3e-5, 1e-3))
        rows, columns = rng.integers(side, size=(2, count))
        values[rows, columns] += np.exp(rng.uniform(np.log(min(8 * read, 0.5)), 0, count))
    floor = 0 if rng.random() < 0.25 else -rng.uniform(0.01, 0.15)
    levels = 2 ** rng.integers(10 if electron > 3e-4 else 12, 15)
    stored: Pixels = (np.rint(values.clip(floor, 1) * levels) / levels).astype(np.float32)
    return stored


def raw_example(photos: Photos, rng: Generator, side: int) -> Example:
    gains = np.array([rng.uniform(1.1, 2.8), 1, rng.uniform(1.1, 2.8)], np.float32)[:, None, None]
    light = in_camera_colours(rng, scene(rng, photos, side)) / gains
    photons = log_uniform(rng, 5, 400) if rng.random() < 0.7 else log_uniform(rng, 1.5, 8000)
    electron = min(0.03, max(1e-5, float(light.mean()) / photons))
    read = electron * log_uniform(rng, 0.6, 6)
    where = sites(side)
    # A phone's dark corners are brightened before the network sees them.
    uneven = rng.uniform(0.1, 0.5) * smooth_field(rng, side, 2) * (rng.random() < 0.2)
    shading = np.exp(uneven - uneven.min())
    mosaic = read_out(rng, (light * where).sum(0) / shading, electron, read)
    mosaic = np.minimum(mosaic * shading, 1)
    noisy = np.minimum(interpolated(mosaic * (gains * where).sum(0)), gains)
    clean = light.clip(0, 1) * gains

    # The app finds the curve from a whole picture, of which this is only a part.
    low, median = np.quantile(noisy[:, ::3, ::3], (0.001, 0.5))
    black = min(0, low, -rng.uniform(0, 3) * read)
    top = max(noisy.max(), rng.uniform(0, 1.3) * gains.max(), 0.01)
    middle = min(top - black, max(median - black, 1e-4) * np.exp(rng.normal(0, 0.6)))
    toe = min(0.15 * middle, 0.004 * (top - black))

    def curve(values: Pixels, power: float) -> Pixels:
        full = (1 + (top - black) / toe) ** power - 1
        encoded: Pixels = ((1 + (values.clip(black, top) - black) / toe) ** power - 1) / full
        return encoded.astype(np.float32)

    power = next((p for p in POWERS if curve(np.array(black + middle), p) >= 0.22), POWERS[-1])
    return measured(curve(noisy, power), curve(clean, power))
