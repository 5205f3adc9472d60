import pytest
import torch

from degrain_training.checkpoint import Checkpoint
from degrain_training.growth import grow
from degrain_training.models import CHECKPOINTS, MODELS
from degrain_training.networks.profile import measure_profile, with_controls
from degrain_training.networks.vdn import Vdn


def weights(model):
    return Checkpoint.load(CHECKPOINTS / f"{model}.pt").weights


def result(network, pixels, profile):
    told = (profile,) if network.profiled else ()
    if isinstance(network, Vdn):
        return network.dnet(pixels, *told)
    sigma = torch.full_like(pixels[:, :1], 0.1)
    return network.early_and_last(torch.ones(1), torch.cat([pixels, sigma], 1), *told)[1]


@pytest.mark.parametrize("name", [name for name, model in MODELS.items() if model.parent])
def test_a_grown_network_starts_with_its_parents_result(name):
    torch.manual_seed(0)
    parent = MODELS[name].parent
    old, new = MODELS[parent].build().eval(), MODELS[name].build().eval()
    old.load_state_dict(weights(parent))
    grow(new, weights(parent))
    pixels = 0.5 + 0.1 * torch.randn(1, 3, 32, 32)
    profile = with_controls(measure_profile(pixels))
    wanted = result(old, pixels, profile)
    assert (wanted - pixels).abs().mean() > 0.01
    torch.testing.assert_close(result(new, pixels, profile), wanted, atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("source", "target"), [("vdn-photo", "vdn"), ("vdn", "vdn-photo"), ("deamnet", "vdn")]
)
def test_a_larger_or_unrelated_network_is_refused(source, target):
    with pytest.raises(RuntimeError):
        grow(MODELS[target].build(), weights(source))
