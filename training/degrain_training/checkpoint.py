"""A model's weights, and how far its training has come."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor


@dataclass
class Run:
    """One rise and fall of the learning rate. It ends after `minutes`, or `steps` if given."""

    minutes: float
    rate: float
    steps: int | None = None
    minutes_done: float = 0
    steps_done: int = 0

    @property
    def progress(self) -> float:
        if self.steps:
            return 1 if self.minutes_done >= self.minutes else self.steps_done / self.steps
        return self.minutes_done / self.minutes

    @property
    def current_rate(self) -> float:
        return self.rate * min((self.steps_done + 1) / 100, 1, (1 - self.progress) / 0.8)


@dataclass
class Checkpoint:
    weights: dict[str, Tensor]
    steps: int = 0
    """Over all runs. It numbers the batches, so no run repeats another's data."""
    minutes: dict[str, float] = field(default_factory=dict)
    """Processor time by kind of device, over all runs."""
    run: Run | None = None
    """The unfinished run, if there is one."""
    optimiser: dict[str, Any] | None = None

    def save(self, path: Path) -> None:
        """Between runs the weights are kept in fp16, as they ship."""
        kind = torch.float32 if self.run else torch.float16
        weights = {name: tensor.to("cpu", kind) for name, tensor in self.weights.items()}
        if not all(tensor.isfinite().all() for tensor in weights.values()):
            raise SystemExit(f"Training has diverged. {path} holds the last good weights.")
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        torch.save(asdict(replace(self, weights=weights)), partial)
        partial.replace(path)

    @staticmethod
    def load(path: Path) -> "Checkpoint":
        saved = torch.load(path, map_location="cpu", weights_only=True)
        return Checkpoint(**{**saved, "run": saved["run"] and Run(**saved["run"])})
