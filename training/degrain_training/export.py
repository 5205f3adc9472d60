"""Exports every graph and the catalogue, and checks each graph against PyTorch."""

import argparse
import json
from pathlib import Path

import torch
from torch.nn.utils import parametrize

from .checkpoint import Checkpoint
from .graphs import Network, graphs_of
from .models import CHECKPOINTS, MODELS, ROOT
from .networks.deamnet import DeamNet
from .networks.paper_deamnet import PaperDeamNet
from .networks.paper_vdn import PaperVdn
from .networks.vdn import Vdn
from .onnx_files import check, in_fp16, measure, slots_of, to_onnx, weights_of

type Json = dict[str, object]


def write_graphs(name: str, network: Network, folder: Path, *roles: str) -> Json:
    """Writes the graphs with these roles, or all, and returns what the catalogue says of them."""
    weights_name, weights = f"{name}.weights", weights_of(network.eval())
    entries = {}
    for role, graph in graphs_of(network).items():
        if roles and role not in roles:
            continue
        path = folder / f"{name}.{role}.onnx"
        path.write_bytes(to_onnx(network, graph, weights_name))
        check(path, graph, weights_name, weights, 2e-5)
        entry = entries[role] = {
            "file": path.name,
            "inputs": graph.inputs,
            "multiple": graph.multiple,
            "halo": graph.halo,
            "stride": graph.stride,
            **measure(network, graph),
            **({"profiled": True} if graph.profiled else {}),
        }
        if isinstance(network, DeamNet | Vdn) and role not in {"sigma", "inspect", "profile"}:
            half = path.with_suffix(".fp16.onnx")
            half.write_bytes(in_fp16(path.read_bytes()))
            check(half, graph, weights_name, weights, 1 / 255)
            entry["half"] = half.name
        print(f"{path.name}: {entry['mac']} MAC a pixel, matches PyTorch")
    return {
        "family": "deamnet" if isinstance(network, DeamNet | PaperDeamNet) else "vdn",
        "channels": network.channels if isinstance(network, PaperDeamNet) else 3,
        "weights": weights_name,
        "bytes": len(weights),
        "graphs": entries,
    }


def export_model(name: str, checkpoints: Path, folder: Path) -> Json:
    model, checkpoint = MODELS[name], Checkpoint.load(checkpoints / f"{name}.pt")
    network = model.build()
    network.load_state_dict(checkpoint.weights)
    for layer in list(network.modules()):
        if parametrize.is_parametrized(layer):
            parametrize.remove_parametrizations(layer, "weight")
    (folder / f"{name}.weights").write_bytes(weights_of(network))
    return {
        "id": name,
        "name": model.name,
        "noise": model.mix.noise,
        "estimator": model.estimator,
        "origin": {"kind": "shipped"},
        "trainedMinutes": {kind: round(time) for kind, time in checkpoint.minutes.items()},
        **write_graphs(name, network, folder),
        **({"grey": export_model(model.grey, checkpoints, folder)} if model.grey else {}),
    }


def export_architecture(name: str, network: Network, folder: Path, *roles: str) -> Json:
    """A paper-size network without weights, and the layout to pack a checkpoint into."""
    layout = folder / f"{name}.layout.json"
    layout.write_text(json.dumps(slots_of(network), separators=(",", ":")) + "\n")
    return {"id": name, "layout": layout.name, **write_graphs(name, network, folder, *roles)}


def export(checkpoints: Path, folder: Path) -> None:
    torch.manual_seed(0)
    folder.mkdir(parents=True, exist_ok=True)
    papers: dict[str, Network] = {
        "paper-vdn": PaperVdn(),
        "paper-deamnet-grey": PaperDeamNet(1, folded=True),
        "paper-deamnet-colour": PaperDeamNet(3, folded=True),
    }
    plain = PaperDeamNet(3, folded=False)
    nested = {model.grey for model in MODELS.values()}
    trained = [n for n in MODELS if n not in nested and (checkpoints / f"{n}.pt").exists()]
    catalogue = {
        "models": [export_model(name, checkpoints, folder) for name in trained],
        "architectures": [export_architecture(*item, folder) for item in papers.items()],
        "baseline": export_architecture("plain-deamnet-colour", plain, folder, "denoise"),
    }
    (folder / "catalogue.json").write_text(json.dumps(catalogue, indent=2) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="training/run export", description=__doc__)
    parser.add_argument("--checkpoints", type=Path, default=CHECKPOINTS)
    parser.add_argument("--out", type=Path, default=ROOT / "public" / "models")
    options = parser.parse_args()
    export(options.checkpoints, options.out)
