"""Exports every graph and the catalogue, and checks each graph against PyTorch."""

import argparse
import json
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils import parametrize

from .checkpoint import Checkpoint
from .graphs import Graph, Network, graphs_of
from .models import CHECKPOINTS, MODELS, ROOT
from .networks.deamnet import DeamNet, PhotoDeamNet
from .networks.int8 import Int8Residual
from .networks.paper_deamnet import PaperDeamNet
from .networks.paper_vdn import PaperVdn
from .networks.vdn import Vdn
from .onnx_files import check, measure, slots_of, to_onnx, weights_of
from .precisions import in_fp16, in_int8, stored_in_fp16

type Json = dict[str, object]


def as_trained(network: Network, graph: Graph, *inputs: Tensor) -> Tensor:
    """With the rounding that training gives every second patch."""
    network.train()
    result = graph.compute(*(torch.cat([x, x]) for x in inputs))[1:]
    network.eval()
    return result


def write_graphs(name: str, network: Network, folder: Path, *roles: str) -> Json:
    """Writes the graphs with these roles, or all, and returns what the catalogue says of them."""
    ours = isinstance(network, DeamNet | Vdn)
    weights_name, weights = f"{name}.weights", weights_of(network.eval(), "<f2" if ours else "<f4")

    def write(stem: str, graph: Graph, serialised: bytes, tolerance: float) -> str:
        path = folder / f"{name}.{stem}.onnx"
        path.write_bytes(stored_in_fp16(serialised) if ours else serialised)
        check(path, graph, weights_name, weights, tolerance)
        return path.name

    entries = {}
    for role, graph in graphs_of(network).items():
        if roles and role not in roles:
            continue
        serialised = to_onnx(network, graph, weights_name)
        entry = entries[role] = {
            "file": write(role, graph, serialised, 2e-5),
            "inputs": graph.inputs,
            "multiple": graph.multiple,
            "halo": graph.halo,
            "stride": graph.stride,
            **measure(network, graph),
            **({"profiled": True} if graph.profiled else {}),
        }
        if ours and role not in {"sigma", "inspect", "profile"}:
            entry["half"] = write(f"{role}.fp16", graph, in_fp16(serialised), 1 / 255)
        if role == "denoise" and any(isinstance(m, Int8Residual) for m in network.modules()):
            rounding = replace(graph, compute=partial(as_trained, network, graph))
            entry["int8"] = write(f"{role}.int8", rounding, in_int8(serialised, network), 4 / 255)
        print(f"{entry['file']}: {entry['mac']} MAC a pixel, matches PyTorch")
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
    if isinstance(network, Vdn | PhotoDeamNet) and network.profiled:
        network.dnet.reader.raise_levels(model.auto_level)
    for layer in list(network.modules()):
        if parametrize.is_parametrized(layer):
            parametrize.remove_parametrizations(layer, "weight")
        if isinstance(layer, Int8Residual):
            layer.settle()
    (folder / f"{name}.weights").write_bytes(weights_of(network.half().float(), "<f2"))
    return {
        "id": name,
        "name": model.name,
        "noise": "gaussian" if model.mix.noise == "gaussian" else "photo",
        "estimator": model.estimator,
        "origin": {"kind": "shipped"},
        **({"onDemand": True} if model.on_demand else {}),
        **({"best": True} if model.best else {}),
        "trainedMinutes": {kind: round(time) for kind, time in checkpoint.minutes.items()},
        **write_graphs(name, network, folder),
        **{
            kind: export_model(other, checkpoints, folder)
            for kind, other in {"grey": model.grey, "mosaic": model.mosaic}.items()
            if other
        },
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
    nested = {name for model in MODELS.values() for name in (model.grey, model.mosaic)}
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
