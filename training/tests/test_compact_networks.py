import pytest
import torch

from degrain_training.graphs import graphs_of
from degrain_training.models import MODELS
from degrain_training.networks.deamnet import NormalisingHead
from degrain_training.onnx_files import measure, weights_of

BUDGETS = {
    "vdn-photo": {"denoise": 35_000, "sigma": 8_000},
    "vdn": {"denoise": 35_000, "sigma": 8_000},
    "deamnet-photo": {"denoise": 75_000},
    "deamnet": {"denoise": 75_000},
    "deamnet-grey": {"denoise": 75_000},
}


@pytest.mark.parametrize("model", BUDGETS)
def test_each_model_is_within_its_budget(model):
    network = MODELS[model].build()
    for role, budget in BUDGETS[model].items():
        assert 0 < measure(network, graphs_of(network)[role])["mac"] <= budget
    assert len(weights_of(network.requires_grad_(False))) <= 5e6


@pytest.mark.parametrize("sigma", [0, 5 / 255, 25 / 255, 75 / 255])
def test_deamnet_sees_features_in_units_of_the_noise(sigma):
    torch.manual_seed(0)
    head, centred = NormalisingHead(4, 8), torch.rand(1, 4, 8, 8) - 0.5
    centred[:, 3] = 2 * sigma / (sigma + 0.1) - 0.5
    torch.testing.assert_close(head.features(centred) * (sigma + 0.02) / 0.12, head.conv(centred))


def test_deamnet_reconstructs_the_stages_that_are_wanted():
    torch.manual_seed(0)
    network, x = MODELS["deamnet"].build(), torch.rand(1, 4, 16, 16)
    torch.nn.init.normal_(network.reconstruct.conv.weight)
    _, second, third, last = network(x)
    assert not torch.equal(second, third)
    torch.testing.assert_close(network(x, (2, 4)), [second, last], rtol=0, atol=0)


@pytest.mark.parametrize("sigma", [0, 0.25 / 255])
def test_deamnet_returns_its_input_where_there_is_no_noise(sigma):
    torch.manual_seed(0)
    network, x = MODELS["deamnet"].build(), torch.rand(1, 4, 16, 16)
    torch.nn.init.normal_(network.reconstruct.conv.weight)
    assert not torch.equal(network(x)[-1], x[:, :3])
    x[:, 3] = sigma
    assert all(torch.equal(picture, x[:, :3]) for picture in network(x))
