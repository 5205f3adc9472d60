"""Muon on the inner Convs, and AdamW on the layers that touch pixels and on biases."""

import torch
from torch import Tensor, nn


def orthogonalise(matrices: Tensor) -> Tensor:
    """Five Newton-Schulz steps that bring a stack of matrices' singular values near 1."""
    tall = matrices.shape[1] > matrices.shape[2]
    x = matrices.mT if tall else matrices
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(
            x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445
        )
    return x.mT if tall else x


def normalise_gradient(network: nn.Module) -> None:
    """Gives every batch the same say. Otherwise a rare one steers the momentum for many steps."""
    gradients = [p.grad for p in network.parameters() if p.grad is not None]
    torch._foreach_div_(gradients, nn.utils.get_total_norm(gradients) + 1e-12)


class Optimiser:
    """PyTorch's own Muon takes only 2-D parameters, so it cannot train a Conv."""

    def __init__(self, network: nn.Module, precision: torch.dtype) -> None:
        self.precision = precision
        self.groups: dict[torch.Size, list[Tensor]] = {}
        rest = []
        for parameter in network.parameters():
            if parameter.ndim == 4 and min(parameter.shape[:2]) >= 16:
                self.groups.setdefault(parameter.shape, []).append(parameter)
            else:
                rest.append(parameter)
        self.momenta = [
            group[0].new_zeros(len(group), shape[0], shape[1:].numel())
            for shape, group in self.groups.items()
        ]
        self.adam = torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0, fused=True)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        self.adam.param_groups[0]["lr"] = rate * 0.25
        self.adam.step()
        for group, momentum in zip(self.groups.values(), self.momenta, strict=True):
            # Channels-last order makes these flattenings free.
            gradients = torch.stack(
                [p.grad.permute(0, 2, 3, 1).flatten(1) for p in group if p.grad is not None]
            )
            momentum.lerp_(gradients, 0.05)
            updates = orthogonalise(gradients.lerp_(momentum, 0.95).to(self.precision))
            scale = max(1, updates.shape[1] / updates.shape[2]) ** 0.5
            weights = [parameter.permute(0, 2, 3, 1) for parameter in group]
            updates = updates.float().reshape(-1, *weights[0].shape).contiguous()
            torch._foreach_mul_(weights, 1 - rate * 0.05)
            torch._foreach_sub_(weights, updates.unbind(), alpha=rate * scale)

    def state(self) -> dict[str, object]:
        return {"adam": self.adam.state_dict(), "momenta": self.momenta}

    def restore(self, adam: dict[str, object], momenta: list[Tensor]) -> None:
        self.adam.load_state_dict(adam)
        for ours, saved in zip(self.momenta, momenta, strict=True):
            ours.copy_(saved)
