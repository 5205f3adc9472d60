"""Trains a whole tier at once, for a GPU machine with many cores. Other options go to `train`."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from .models import CHECKPOINTS, MODELS


def run_job(tier: str, out: Path, more: list[str]) -> None:
    names = [name for name, model in MODELS.items() if model.tier == tier]
    # Making batches, not the GPU, is the limit.
    workers = max(0, (os.cpu_count() or 1) // len(names) - 1)
    out.mkdir(parents=True, exist_ok=True)
    runs = []
    for name in names:
        start, result = CHECKPOINTS / f"{name}.pt", out / f"{name}.pt"
        if start.exists() and not result.exists():
            shutil.copyfile(start, result)
        usual = f"--minutes 8 --batch 32 --side 112 --rate 0.005 --workers {workers}".split()
        command = [sys.executable, "-m", "degrain_training.train", name, *usual, *more]
        runs.append(subprocess.Popen([*command, "--checkpoints", str(out)]))
    failed = [name for name, run in zip(names, runs, strict=True) if run.wait() != 0]
    if failed:
        raise SystemExit(f"Training failed for {', '.join(failed)}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="training/run job", description=__doc__)
    parser.add_argument("--tier", choices=("standard", "best"), default="standard")
    parser.add_argument("--out", type=Path, required=True, help="where the checkpoints go")
    options, rest = parser.parse_known_args()
    run_job(options.tier, options.out, rest)
