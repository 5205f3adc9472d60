"""Restarts ReLU units that have stopped firing. They get no gradient, so they never recover."""

import torch
from torch import Tensor, nn

from .networks.layers import Residual

SILENT = 1e-3
"""A unit counts as dead if it fires at a smaller share of positions than this."""


@torch.no_grad()
def revive(network: nn.Module, inputs: tuple[Tensor, ...], seed: int) -> int:
    """Gives each dead unit new inputs and zero outputs, and returns how many there were."""
    seen: dict[Residual, list[Tensor]] = {
        block: [] for block in network.modules() if isinstance(block, Residual)
    }
    hooks = [
        block.register_forward_pre_hook(lambda _, x, kept=kept: kept.append(x[0]))
        for block, kept in seen.items()
    ]
    network(*inputs)
    for hook in hooks:
        hook.remove()

    generator, count = torch.Generator().manual_seed(seed), 0
    for block, kept in seen.items():
        first, features = block.first, torch.cat(kept)
        dead = (first(features) > 0).float().mean((0, 2, 3)) < SILENT
        if not dead.any():
            continue
        fresh = torch.randn(first.weight.shape, generator=generator).to(features.device)
        first.weight[dead] = 0.5 * fresh[dead] / fresh[0].numel() ** 0.5
        assert first.bias is not None
        first.bias[dead] -= first(features).mean((0, 2, 3))[dead]
        block.second.weight[:, dead] = 0
        count += int(dead.sum())
    return count
