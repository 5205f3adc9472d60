import json
import os
from pathlib import Path

import numpy as np
import pytest
import torch

from degrain_training.graphs import graphs_of
from degrain_training.models import ROOT
from degrain_training.networks.paper_deamnet import PaperDeamNet
from degrain_training.networks.paper_vdn import PaperVdn

REFERENCE = Path(os.environ.get("DEGRAIN_SHARED", ROOT.parent / "shared")) / "reference"
pytestmark = pytest.mark.skipif(not REFERENCE.exists(), reason="no reference outputs")


def made_up(number, shape):
    h = np.arange(np.prod(shape), dtype=np.uint32) + np.uint32((number + 1) * 0x9E3779B9 % 2**32)
    h = (h ^ h >> 16) * np.uint32(0x7FEB352D)
    h = (h ^ h >> 15) * np.uint32(0x846CA68B)
    return torch.from_numpy((h ^ h >> 16) / 2**31 - 1).reshape(shape)


def reference_weights(name):
    tensors = json.loads((REFERENCE / f"{name}.tensors.json").read_text())
    return {t["name"]: made_up(i, t["shape"]) * t["scale"] for i, t in enumerate(tensors)}


def load(network, name):
    missing, unused = network.load_state_dict(reference_weights(name), strict=False)
    assert not missing
    assert all(name.startswith(("net2.conv_dila", "net2.cat1")) for name in unused)
    return network


def assert_matches(compute, channels, name):
    with torch.no_grad():
        output = compute((made_up(1000, (1, channels, 32, 48)) / 2 + 0.5).float())
    expected = np.fromfile(REFERENCE / f"{name}.f32", "<f4")
    np.testing.assert_allclose(output.flatten().numpy(), expected, rtol=0, atol=2e-5)


@pytest.mark.parametrize("folded", [False, True])
@pytest.mark.parametrize(("name", "channels"), [("deamnet-grey", 1), ("deamnet-colour", 3)])
def test_deamnet_matches_the_authors_output(name, channels, folded):
    network = load(PaperDeamNet(channels, folded), name)
    assert_matches(graphs_of(network)["denoise"].compute, channels, f"{name}.output")


def test_vdn_matches_the_authors_output():
    network = load(PaperVdn(), "vdn")
    assert_matches(network.DNet, 3, "vdn.dnet")
    assert_matches(network.SNet, 3, "vdn.snet")
