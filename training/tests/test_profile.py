import numpy as np
import pytest
import torch
from scipy import ndimage

from degrain_training.data.controls import smoother
from degrain_training.models import MODELS
from degrain_training.networks.profile import CELL, measure_profile, with_controls


def noisy(sigma, side=256):
    generator = torch.Generator().manual_seed(0)
    return 0.5 + sigma / 255 * torch.randn(1, 3, side, side, generator=generator)


def test_every_figure_rises_with_the_noise():
    profiles = torch.cat([measure_profile(noisy(sigma)) for sigma in (1, 2, 5, 12, 30)])
    assert (profiles.diff(dim=0) > 0.1).all()


def test_the_order_of_the_cells_does_not_matter():
    picture = noisy(torch.linspace(1, 20, 256))
    rolled = picture.roll((3 * CELL, 5 * CELL), (2, 3))
    torch.testing.assert_close(measure_profile(rolled), measure_profile(picture))


def test_a_frame_of_one_colour_is_left_out():
    framed = torch.nn.functional.pad(noisy(8), [4 * CELL] * 4, value=1)
    assert (measure_profile(framed) - measure_profile(noisy(8))).abs().max() < 0.05


@torch.no_grad()
def test_a_level_below_auto_takes_that_share_of_the_correction():
    torch.manual_seed(0)
    network, x = MODELS["vdn-photo"].build().dnet, noisy(8, 32)
    torch.nn.init.normal_(network.tail.conv.weight, std=0.1)
    auto, half = (network(x, with_controls(measure_profile(x), level=v)) - x for v in (1, 0.5))
    assert auto.abs().mean() > 1e-3
    torch.testing.assert_close(half, auto / 2)


def test_a_higher_level_has_a_smoother_target():
    rng = np.random.default_rng(0)
    clean = ndimage.gaussian_filter(rng.normal(0.5, 0.1, (3, 64, 64)), (0, 1, 1))
    grainy = clean + rng.normal(0, 0.03, clean.shape)
    assert smoother(grainy, clean, 1) == pytest.approx(clean)
    roughness = [np.diff(smoother(grainy, clean, level)).std() for level in (1, 1.5, 3)]
    assert roughness[0] > roughness[1] > roughness[2]
