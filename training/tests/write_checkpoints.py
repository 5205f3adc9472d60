"""Writes checkpoints with the reference's made-up weights, for the TypeScript reader's tests."""

import argparse
import sys
from collections import OrderedDict
from pathlib import Path

import torch
from test_paper_networks import reference_weights

folder = Path(sys.argv[1])
for name in ("vdn", "deamnet-grey", "deamnet-colour"):
    state = OrderedDict((key, value.float()) for key, value in reference_weights(name).items())
    prefixed = OrderedDict((f"module.{key}", value) for key, value in state.items())
    torch.save(prefixed, folder / f"{name}.legacy.pth", _use_new_zipfile_serialization=False)

    # A training checkpoint, whose tensors are transposed views into one storage.
    pool = torch.cat([torch.zeros(3), *(t.transpose(0, -1).flatten() for t in state.values())])
    parts = pool[3:].split([t.numel() for t in state.values()])
    views = {
        key: part.view(value.transpose(0, -1).shape).transpose(0, -1)
        for (key, value), part in zip(state.items(), parts, strict=True)
    }
    optimiser = {"state": {0: {"step": torch.tensor(5), "exp_avg": torch.zeros(2)}}, "lr": 1e-4}
    nested = {"epoch": 3, "optimizer": optimiser, "model_state_dict": views}
    torch.save(nested, folder / f"{name}.zip.pth")

torch.save({**state, "extra.weight": torch.zeros(1)}, folder / "extra.pth")
torch.save({"args": argparse.Namespace(rate=1), "model": state}, folder / "object.pth")
values = torch.tensor([[0.5, -2.0, 3.0], [0.0, 2**-15, 1024.0]])
small = {str(t): values.to(t) for t in (torch.half, torch.bfloat16, torch.double, torch.float)}
torch.save(small, folder / "small.zip.pth")
torch.save(small, folder / "small.legacy.pth", _use_new_zipfile_serialization=False)
