"""Starts a wider or deeper network from a trained one, with the same result at first."""

import re

import torch
from torch import Tensor, nn


def corner(tensor: Tensor, shape: torch.Size) -> Tensor:
    return tensor[tuple(map(slice, shape))]


@torch.no_grad()
def grow(network: nn.Module, trained: dict[str, Tensor]) -> None:
    """Old channels ignore the new ones, and a new residual block adds nothing as it is built.

    Raises a RuntimeError if `trained` is not of this network or of a smaller one.
    """
    own = network.state_dict()
    # A DeamNet that grows from a VDN has no S-Net, and does not round to integers.
    if lost := [n for n in trained.keys() - own if not re.search(r"^snet\.|\.log_steps$", n)]:
        raise RuntimeError(f"The network has no place for {min(lost)}.")
    for name in own.keys() & trained.keys():
        new, old = own[name], trained[name]
        if name.endswith("squeeze.weight"):
            # A gate reads two feature maps side by side, and each has grown.
            new, old = new.unflatten(1, (2, -1)), old.unflatten(1, (2, -1))
        new[: len(old)] = 0
        corner(new, old.shape).copy_(old)
