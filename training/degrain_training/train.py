"""Trains one model. Run it again to resume an interrupted run, or to add another run."""

import argparse
import itertools
import time
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from .checkpoint import Checkpoint, Run
from .data.batches import Batches
from .data.examples import Batch
from .levels import Levels
from .losses import TIGHTNESS, is_flat, marks, pattern, staged_loss, variational_loss
from .models import CHECKPOINTS, MODELS, Model, inputs_of
from .monitor import Monitor
from .networks.deamnet import STAGES, DeamNet
from .networks.vdn import Vdn, VdnSize
from .optimiser import Optimiser, normalise_gradient
from .revival import revive

SAVE_SECONDS = 120
REVIVE_STEPS = 500
REVIVE_UNTIL = 0.6
EARLY_STAGES = (2, 1, 2, 3, 2)
"""Each step scores DeamNet's last stage and the next of these."""
OVERSTATE_BELOW = 1.25e-3
"""Flat patches' gradients are large, so DeamNet meets a σ on them only below this rate."""
POLISH_FROM = 0.96
"""The pattern penalty's gradient is mostly noise, so it waits until the rate is nearly zero."""


class Options(argparse.Namespace):
    model: str
    data: Path
    checkpoints: Path
    start_from: Path | None
    monitor: Path | None
    minutes: float
    steps: int | None
    rate: float
    batch: int
    side: int
    threads: int
    workers: int
    seed: int


def parse(arguments: list[str] | None = None) -> Options:
    parser = argparse.ArgumentParser(prog="training/run train", description=__doc__)
    add = parser.add_argument
    add("model", choices=MODELS)
    add("--data", type=Path, required=True, help="the folder that holds clean/, noise/ and sidd/")
    add("--checkpoints", type=Path, default=CHECKPOINTS, help="where MODEL.pt is kept")
    add("--start-from", type=Path, help="a checkpoint of the same structure, for first weights")
    add("--monitor", type=Path, help="evaluation sets, to log PSNR as training goes")
    add("--minutes", type=float, default=30, help="wall-clock length of a new run")
    add("--steps", type=int, help="schedule by steps, which makes a run repeatable")
    add("--rate", type=float, default=7e-3, help="Muon's peak learning rate")
    add("--batch", type=int, default=8)
    add("--side", type=int, default=80, help="patch side: a multiple of 16, at most 128")
    add("--threads", type=int, default=1)
    add("--workers", type=int, default=0, help="processes that make batches")
    add("--seed", type=int, default=0)
    return parser.parse_args(arguments, Options())


class Numbered(Dataset[Batch]):
    def __init__(self, model: Model, options: Options) -> None:
        self.batches = Batches(
            options.data, model.mix, options.seed, isinstance(model.size, VdnSize)
        )
        self.shape = options.batch, options.side

    def __getitem__(self, number: int) -> Batch:
        return self.batches.batch(number, *self.shape)


def overstated(batch: Batch) -> Batch:
    """Gives flat patches their neighbour's σ, as a user can set a level where there is no noise."""
    flat = is_flat(batch.noisy).view(-1, 1, 1, 1)
    return batch._replace(sigma=torch.where(flat, batch.sigma.roll(1, 0), batch.sigma))


def loss_of(network: DeamNet | Vdn, batch: Batch, precision: torch.dtype, run: Run) -> Tensor:
    noisy, clean, sigma, _ = batch
    autocast = torch.autocast(noisy.device.type, torch.bfloat16, precision == torch.bfloat16)

    def faults(result: Tensor) -> Tensor:
        polish = pattern(result, clean) if run.progress >= POLISH_FROM else 0
        return marks(result, noisy, clean) + polish

    if isinstance(network, Vdn):
        with autocast:
            outputs = network(*inputs_of(network, batch))
        return variational_loss(outputs, noisy, clean, sigma) + faults(outputs[0]) / (2 * TIGHTNESS)
    given = overstated(batch) if run.current_rate <= OVERSTATE_BELOW else batch
    stages = EARLY_STAGES[run.steps_done % len(EARLY_STAGES)], STAGES
    with autocast:
        early, last = network(*inputs_of(network, given), wanted=stages)
    return staged_loss(early, last, clean) + faults(last)


def training_steps(model: Model, options: Options) -> Iterator[Checkpoint]:
    """Runs to the end of the run, and yields the up-to-date checkpoint after each step."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    fast_bfloat16 = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    precision = torch.bfloat16 if fast_bfloat16 else torch.float32
    torch.manual_seed(options.seed)
    network = model.build()

    path = options.checkpoints / f"{options.model}.pt"
    if path.exists():
        checkpoint = Checkpoint.load(path)
    elif options.start_from:
        checkpoint = Checkpoint(Checkpoint.load(options.start_from).weights)
    else:
        checkpoint = Checkpoint(network.state_dict())
    try:
        network.load_state_dict(checkpoint.weights)
    except RuntimeError as error:
        source = path if path.exists() else options.start_from
        raise SystemExit(f"{source} has another structure than {options.model}.") from error
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    checkpoint.weights = network.state_dict()
    run = checkpoint.run = checkpoint.run or Run(options.minutes, options.rate, options.steps)
    optimiser = Optimiser(network, precision)
    if checkpoint.optimiser:
        optimiser.restore(**checkpoint.optimiser)

    monitor = Monitor(options.monitor, model.mix) if options.monitor else None
    needs_levels = model.mix.noise == "photo" and isinstance(network, DeamNet)
    levels = Levels(model.estimator, options.checkpoints, device) if needs_levels else None
    numbers = itertools.count(checkpoint.steps)
    loader = DataLoader(
        Numbered(model, options), None, sampler=numbers, num_workers=options.workers
    )
    clock = time.process_time if device.type == "cpu" else time.monotonic
    wall, spent, revived = time.monotonic(), clock(), 0
    for batch in loader:
        batch = batch.to(device)
        if levels:
            batch = batch._replace(sigma=levels.given(batch, checkpoint.steps))
        if run.steps_done % REVIVE_STEPS == 0 and run.progress < REVIVE_UNTIL:
            revived += revive(network, inputs_of(network, batch), checkpoint.steps)
        loss = loss_of(network, batch, precision, run)
        if not loss.isfinite():
            raise SystemExit(f"The loss is {loss.item()}. {path} holds the last good weights.")
        network.zero_grad()
        loss.backward()
        for part in network.children() if isinstance(network, Vdn) else [network]:
            normalise_gradient(part)
        optimiser.step(run.current_rate)

        tenth = int(run.progress * 10)
        run.steps_done += 1
        run.minutes_done += (time.monotonic() - wall) / 60
        checkpoint.steps += 1
        before = checkpoint.minutes.get(device.type, 0)
        checkpoint.minutes[device.type] = before + (clock() - spent) / 60
        wall, spent = time.monotonic(), clock()
        checkpoint.optimiser = optimiser.state()
        if int(run.progress * 10) > tenth and (run.minutes > 10 or run.progress >= 1):
            scores = monitor.report(network, device) if monitor else f"loss {loss.item():.3f}"
            place = f"{run.minutes_done:5.1f} min  step {checkpoint.steps}  revived {revived}"
            print(f"{options.model}  {place}  {scores}", flush=True)
        if run.progress >= 1:
            checkpoint.run = checkpoint.optimiser = None
            yield checkpoint
            return
        yield checkpoint


def train(options: Options) -> None:
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    torch.backends.cudnn.benchmark = True
    saved = time.monotonic()
    for checkpoint in training_steps(MODELS[options.model], options):
        if checkpoint.run is None or time.monotonic() - saved > SAVE_SECONDS:
            checkpoint.save(options.checkpoints / f"{options.model}.pt")
            saved = time.monotonic()


if __name__ == "__main__":
    train(parse())
