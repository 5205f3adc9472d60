"""Trains one model. Run it again to resume an interrupted run, or to add another run."""

import argparse
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from .checkpoint import Checkpoint, Run
from .data.batches import Batches
from .data.examples import Batch
from .data.feed import feed
from .growth import grow
from .levels import Levels
from .losses import TIGHTNESS, is_flat, marks, pattern, staged_loss, variational_loss
from .models import CHECKPOINTS, MODELS, Model, inputs_of
from .monitor import Monitor
from .networks.deamnet import DeamNet
from .networks.vdn import Vdn
from .optimiser import Optimiser, normalise_gradient
from .revival import revive
from .team import ALONE, Team, run_team

SAVE_SECONDS = 120
REVIVE_STEPS = 500
REVIVE_UNTIL = 0.6
EARLY_STAGES = (2, 1, 2, 3, 2)
"""Each patch is scored on DeamNet's last stage and on the next of these."""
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
    processes: int
    threads: int
    workers: int
    pool: int
    seed: int


def parse(arguments: list[str] | None = None) -> Options:
    parser = argparse.ArgumentParser(prog="training/run train", description=__doc__)
    add = parser.add_argument
    add("model", choices=MODELS)
    add("--data", type=Path, required=True, help="the folder that holds clean/, noise/ and sidd/")
    add("--checkpoints", type=Path, default=CHECKPOINTS, help="where MODEL.pt is kept")
    add("--start-from", type=Path, help="a checkpoint to grow the first weights from")
    add("--monitor", type=Path, help="evaluation sets, to log PSNR as training goes")
    add("--minutes", type=float, default=30, help="wall-clock length of a new run")
    add("--steps", type=int, help="schedule by steps, which makes a run repeatable")
    add("--rate", type=float, default=7e-3, help="Muon's peak learning rate")
    add("--batch", type=int, default=8, help="patches a step, in each process")
    add("--side", type=int, default=80, help="patch side: a multiple of 16, at most 128")
    add("--processes", type=int, default=1, help="CPU cores that share the run")
    add("--threads", type=int, default=1)
    add("--workers", type=int, default=0, help="processes that make batches")
    add("--pool", type=int, default=0, help="cut patches from this many recent pictures")
    add("--seed", type=int, default=0)
    return parser.parse_args(arguments, Options())


def overstated(batch: Batch) -> Batch:
    """Gives flat patches their neighbour's σ, as a user can set a level where there is no noise."""
    flat = is_flat(batch.noisy).view(-1, 1, 1, 1)
    return batch._replace(sigma=torch.where(flat, batch.sigma.roll(1, 0), batch.sigma))


def loss_of(
    network: DeamNet | Vdn, batch: Batch, precision: torch.dtype, early: Tensor, polish: Tensor
) -> Tensor:
    """What changes from step to step comes as tensors, so that this is compiled only once."""
    noisy, clean, sigma, _ = batch
    autocast = torch.autocast(noisy.device.type, torch.bfloat16, precision == torch.bfloat16)

    def faults(result: Tensor) -> Tensor:
        return marks(result, noisy, clean) + polish * pattern(result, clean)

    if isinstance(network, Vdn):
        with autocast:
            outputs = network(*inputs_of(network, batch))
        return variational_loss(outputs, noisy, clean, sigma) + faults(outputs[0]) / (2 * TIGHTNESS)
    with autocast:
        first, last = network.early_and_last(early, *inputs_of(network, batch))
    return staged_loss(first, last, clean) + faults(last)


def training_steps(model: Model, options: Options, team: Team = ALONE) -> Iterator[Checkpoint]:
    """Runs to the end of the run, and yields the up-to-date checkpoint after each step."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    fast_bfloat16 = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    precision = torch.bfloat16 if fast_bfloat16 else torch.float32
    torch.manual_seed(options.seed)
    network = model.build()

    path = options.checkpoints / f"{options.model}.pt"
    checkpoint = Checkpoint({})
    source = options.start_from or (model.parent and CHECKPOINTS / f"{model.parent}.pt")
    try:
        if path.exists():
            source, checkpoint = path, Checkpoint.load(path)
            network.load_state_dict(checkpoint.weights)
        elif source:
            grow(network, Checkpoint.load(source).weights)
    except RuntimeError as error:
        raise SystemExit(f"{source} has another structure than {options.model}.") from error
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    checkpoint.weights = network.state_dict()
    run = checkpoint.run = checkpoint.run or Run(options.minutes, options.rate, options.steps)
    optimiser = Optimiser(network, precision)
    if checkpoint.optimiser:
        optimiser.restore(**checkpoint.optimiser)

    monitor = Monitor(options.monitor, model.mix) if options.monitor and team.rank == 0 else None
    needs_levels = model.mix.noise == "photo" and isinstance(network, DeamNet)
    levels = Levels(model.estimator, options.checkpoints, device) if needs_levels else None
    batches = Batches(options.data, model.mix, options.seed * team.size + team.rank)
    shape = options.batch, options.side
    stages = torch.tensor(EARLY_STAGES * (options.batch + 1), device=device)
    staged = options.batch if isinstance(network, Vdn) else network.staged(options.batch)
    flags = torch.tensor(0.0, device=device), torch.tensor(1.0, device=device)
    # On a CPU, compiled code is slower.
    measure = torch.compile(loss_of, dynamic=False, disable=device.type == "cpu")
    clock = time.process_time if device.type == "cpu" else time.monotonic
    wall, spent, revived = time.monotonic(), clock(), 0
    for batch in feed(batches, checkpoint.steps, shape, options.workers, options.pool, device):
        if levels:
            batch = batch._replace(sigma=levels.given(batch, checkpoint.steps))
        if run.steps_done % REVIVE_STEPS == 0 and run.progress < REVIVE_UNTIL:
            revived += revive(network, inputs_of(network, batch), checkpoint.steps)
            team.follow_first(list(network.parameters()))
        if isinstance(network, DeamNet) and run.current_rate <= OVERSTATE_BELOW:
            batch = overstated(batch)
        early = stages.roll(run.steps_done)[:staged]
        polish = flags[run.progress >= POLISH_FROM]
        loss = measure(network, batch.to(device), precision, early, polish)
        network.zero_grad()
        loss.backward()
        for part in network.children() if isinstance(network, Vdn) else [network]:
            normalise_gradient(part)
        team.average([p.grad for p in network.parameters() if p.grad is not None])
        optimiser.step(run.current_rate)

        tenth = int(run.progress * 10)
        run.steps_done += 1
        seconds = torch.tensor([time.monotonic() - wall, clock() - spent])
        wall, spent = time.monotonic(), clock()
        team.average([seconds])
        elapsed, worked = (seconds / 60).tolist()
        run.minutes_done += elapsed
        checkpoint.steps += 1
        before = checkpoint.minutes.get(device.type, 0)
        checkpoint.minutes[device.type] = before + team.size * worked
        checkpoint.optimiser = optimiser.state()
        due = int(run.progress * 10) > tenth and (run.minutes > 4 or run.progress >= 1)
        if due and team.rank == 0:
            scores = monitor.report(network, device) if monitor else f"loss {loss.item():.3f}"
            place = f"{run.minutes_done:5.1f} min  step {checkpoint.steps}  revived {revived}"
            print(f"{options.model}  {place}  {scores}", flush=True)
        if run.progress >= 1:
            checkpoint.run = checkpoint.optimiser = None
            yield checkpoint
            return
        yield checkpoint


def take_part(options: Options, team: Team) -> None:
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    torch.backends.cudnn.benchmark = True
    saved = time.monotonic()
    for checkpoint in training_steps(MODELS[options.model], options, team):
        if team.rank == 0 and (checkpoint.run is None or time.monotonic() - saved > SAVE_SECONDS):
            checkpoint.save(options.checkpoints / f"{options.model}.pt")
            saved = time.monotonic()


def train(options: Options) -> None:
    numbers = sum(p.numel() for p in MODELS[options.model].build().parameters())
    run_team(partial(take_part, options), options.processes, numbers)


if __name__ == "__main__":
    train(parse())
