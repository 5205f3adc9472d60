"""Recent pictures, kept on the device. A GPU uses patches faster than the cores can make them."""

import threading
from collections.abc import Iterable, Iterator
from queue import Queue

import torch
from torch import Tensor

from .examples import Batch


class Pool:
    def __init__(self, source: Iterable[Batch], size: int, device: torch.device) -> None:
        """`size` is a multiple of the number of pictures in each of `source`'s batches."""
        self.size, self.device, self.made = size, device, 0
        self.arrivals: Queue[Batch | Exception] = Queue(64)
        threading.Thread(target=self.fetch, args=(iter(source),), daemon=True).start()

    def fetch(self, source: Iterator[Batch]) -> None:
        try:
            for batch in source:
                self.arrivals.put(batch)
        except Exception as error:
            self.arrivals.put(error)

    def take_in(self) -> None:
        batch = self.arrivals.get()
        if isinstance(batch, Exception):
            raise batch
        *parts, profile = (p if p is None else p.to(self.device, non_blocking=True) for p in batch)
        pictures = torch.cat([part for part in parts if part is not None], 1).permute(0, 2, 3, 1)
        if self.made == 0:
            self.pictures = pictures.new_empty(self.size, *pictures.shape[1:], dtype=torch.float16)
            self.profiles = (
                None if profile is None else profile.new_empty(self.size, len(profile.T))
            )
        places = slice(self.made % self.size, self.made % self.size + len(pictures))
        self.pictures[places] = pictures
        if self.profiles is not None and profile is not None:
            self.profiles[places] = profile
        self.made += len(pictures)

    def patches(self, count: int, side: int, turnable: bool) -> Batch:
        """Where pictures are not `turnable`, patches also start at even rows and columns."""
        for _ in range(self.arrivals.qsize()):
            self.take_in()
        while self.made < min(self.size, 4 * count):
            self.take_in()

        def below(limit: int, *shape: int) -> Tensor:
            return torch.randint(limit, shape, device=self.device)

        chosen, stride = below(min(self.made, self.size), count), 1 if turnable else 2
        line = torch.arange(side, device=self.device)
        line = torch.where(below(2 if turnable else 1, count, 1) > 0, side - 1 - line, line)
        room = (self.pictures.shape[1] - side) // stride + 1
        rows, columns = stride * below(room, 2, count, 1) + line
        cut = self.pictures[chosen.view(-1, 1, 1), rows[:, :, None], columns[:, None]]
        noisy, clean, sigma = (part.float() for part in cut.permute(0, 3, 1, 2).split(3, 1))
        return Batch(noisy, clean, sigma, None if self.profiles is None else self.profiles[chosen])
