"""The stream of batches that a run trains on."""

import itertools
import os
from collections.abc import Callable, Iterator

import torch
from torch.utils.data import DataLoader, Dataset

from .batches import Batches
from .examples import Batch
from .pool import Pool

PICTURES_AT_ONCE = 16


class Numbered(Dataset[Batch]):
    def __init__(self, make: Callable[[int, int, int], Batch], count: int, side: int) -> None:
        self.make, self.shape = make, (count, side)

    def __getitem__(self, number: int) -> Batch:
        return self.make(number, *self.shape)


def give_way(_: int) -> None:
    """The process that drives the GPU must never wait for a core."""
    os.nice(10)


def feed(
    batches: Batches,
    first: int,
    shape: tuple[int, int],
    workers: int,
    pool_size: int,
    device: torch.device,
) -> Iterator[Batch]:
    """`shape` is the number of patches and their side. With a pool, no run repeats exactly."""

    def loader(numbered: Numbered) -> DataLoader[Batch]:
        return DataLoader(
            numbered,
            None,
            sampler=itertools.count(first),
            num_workers=workers,
            worker_init_fn=give_way,
            pin_memory=device.type == "cuda",
        )

    if not pool_size:
        yield from (batch.to(device) for batch in loader(Numbered(batches.batch, *shape)))
        return
    pictures = loader(Numbered(batches.pictures, PICTURES_AT_ONCE, shape[1]))
    pool = Pool(pictures, PICTURES_AT_ONCE * max(1, pool_size // PICTURES_AT_ONCE), device)
    while True:
        yield pool.patches(*shape, batches.mix.turnable).to(device)
