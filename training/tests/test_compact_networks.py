import pytest
import torch

from degrain_training.checkpoint import Checkpoint
from degrain_training.graphs import graphs_of
from degrain_training.halo import sample_photo
from degrain_training.models import CHECKPOINTS, MODELS
from degrain_training.networks.deamnet import NormalisingHead
from degrain_training.networks.profile import ProfileReader, measure_profile, with_controls
from degrain_training.onnx_files import measure, weights_of

BUDGETS = {
    "vdn-photo": {"denoise": 35_000, "sigma": 8_000},
    "vdn": {"denoise": 35_000, "sigma": 8_000},
    "vdn-raw": {"denoise": 35_000, "sigma": 8_000},
    "vdn-best": {"denoise": 141_000},
    "deamnet-photo": {"denoise": 150_000},
    "deamnet": {"denoise": 75_000},
    "deamnet-grey": {"denoise": 75_000},
}


def trained(model):
    network = MODELS[model].build().eval()
    network.load_state_dict(Checkpoint.load(CHECKPOINTS / f"{model}.pt").weights)
    return network.requires_grad_(False)


@pytest.mark.parametrize("model", BUDGETS)
def test_each_model_is_within_its_budget(model):
    network = MODELS[model].build()
    for role, budget in BUDGETS[model].items():
        assert 0 < measure(network, graphs_of(network)[role])["mac"] <= budget
    assert len(weights_of(network.requires_grad_(False), "<f2")) <= 8e6


@pytest.mark.parametrize("sigma", [0, 5 / 255, 25 / 255, 75 / 255])
def test_deamnet_sees_features_in_units_of_the_noise(sigma):
    torch.manual_seed(0)
    head, centred = NormalisingHead(4, 8), torch.rand(1, 4, 8, 8) - 0.5
    centred[:, 3] = 2 * sigma / (sigma + 0.1) - 0.5
    torch.testing.assert_close(head.features(centred) * (sigma + 0.02) / 0.12, head.conv(centred))


def test_each_patch_is_scored_on_its_own_early_stage_and_on_the_last():
    torch.manual_seed(0)
    network, x = MODELS["deamnet"].build(), torch.rand(3, 4, 16, 16)
    torch.nn.init.normal_(network.reconstruct.conv.weight)
    stages = network(x)
    assert not torch.allclose(stages[1], stages[2])
    early, last = network.early_and_last(torch.tensor([2, 3, 1]), x)
    torch.testing.assert_close(early, torch.stack([stages[1][0], stages[2][1], stages[0][2]]))
    torch.testing.assert_close(last, stages[3])


@pytest.mark.parametrize("sigma", [0, 0.25 / 255])
def test_deamnet_returns_its_input_where_there_is_no_noise(sigma):
    torch.manual_seed(0)
    network, x = MODELS["deamnet"].build(), torch.rand(1, 4, 16, 16)
    torch.nn.init.normal_(network.reconstruct.conv.weight)
    assert not torch.equal(network(x)[-1], x[:, :3])
    x[:, 3] = sigma
    assert all(torch.equal(picture, x[:, :3]) for picture in network(x))


def test_raised_levels_act_as_their_products_did():
    torch.manual_seed(0)
    reader, measured = ProfileReader(), measure_profile(torch.rand(1, 3, 64, 64))
    before = [reader(with_controls(measured, level=1.2 * level))[0] for level in (1, 2)]
    reader.raise_levels(1.2)
    after = [reader(with_controls(measured, level=level))[0] for level in (1, 2)]
    torch.testing.assert_close(after, before)
    assert not torch.allclose(*after)


def test_the_mean_of_mirrored_views_is_cleaner_than_one():
    torch.manual_seed(0)
    network, clean = trained("vdn-best"), torch.from_numpy(sample_photo())[None]
    noisy = clean + 0.1 * torch.randn(clean.shape)
    one, mean = ((run(noisy) - clean).square().mean() for run in (network.dnet, network.denoise))
    assert mean < 0.99 * one


def test_patches_that_skip_the_stages_leave_the_others_as_they_were():
    torch.manual_seed(0)
    network, x = trained("deamnet-photo").train(), 0.5 + 0.05 * torch.randn(3, 4, 32, 32)
    x[:, 3] = 0.05
    measured = measure_profile(x[:1, :3])
    profile = torch.cat([with_controls(measured, level=level) for level in (1, 2, 3)])
    every = network.early_and_last(torch.tensor([2, 2, 2]), x, profile)
    some = network.early_and_last(torch.tensor([2, 2]), x, profile)
    features, _, picture = network.begin(x[2:], profile[2:])
    for whole, part in zip(every, some, strict=True):
        torch.testing.assert_close(part[:2], whole[:2])
        torch.testing.assert_close(part[2:], picture(features))
        assert (part[2:] - whole[2:]).abs().max() > 1e-4
