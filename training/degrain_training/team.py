"""Lets processes share one run. PyTorch's own threads gain little on networks this small."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from multiprocessing import get_context
from multiprocessing.synchronize import Barrier

import torch
from torch import Tensor
from torch.multiprocessing.spawn import start_processes


@dataclass(frozen=True)
class Team:
    """As one process sees it. Every member must make the same calls, in the same order."""

    rank: int = 0
    size: int = 1
    shared: tuple[Tensor, Barrier] | None = None

    @torch.no_grad()
    def average(self, tensors: Sequence[Tensor], members: slice = slice(None)) -> None:
        """Overwrites everyone's `tensors` with the mean of these members'."""
        if self.shared is None:
            return
        table, barrier = self.shared
        lengths = [tensor.numel() for tensor in tensors]
        rows = table[:, : sum(lengths)]
        rows[self.rank] = torch.cat([tensor.flatten() for tensor in tensors])
        barrier.wait()
        means = rows[members].mean(0)
        barrier.wait()
        for tensor, mean in zip(tensors, means.split(lengths), strict=True):
            tensor.copy_(mean.view(tensor.shape))

    def follow_first(self, tensors: Sequence[Tensor]) -> None:
        self.average(tensors, slice(1))


ALONE = Team()


def join(rank: int, work: Callable[[Team], None], table: Tensor, barrier: Barrier) -> None:
    work(Team(rank, len(table), (table, barrier)))


def run_team(work: Callable[[Team], None], size: int, numbers: int) -> None:
    """Members can average up to `numbers` values at once. If one fails, the others are ended."""
    if size == 1:
        work(ALONE)
    else:
        shared = torch.zeros(size, numbers), get_context("spawn").Barrier(size)
        start_processes(join, (work, *shared), size)
