"""Trains models side by side on one GPU with many cores. Other options go to `train`."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from .models import CHECKPOINTS, MODELS

USUAL = "--batch 48 --side 128 --rate 0.004 --pool 16000"


def run_job(minutes: dict[str, float], out: Path, more: list[str]) -> None:
    # A photo takes about three times as long to make as a patch with Gaussian noise.
    needs = {name: 1 if MODELS[name].mix.noise == "gaussian" else 3 for name in minutes}
    out.mkdir(parents=True, exist_ok=True)
    for name in {*minutes, *(MODELS[name].estimator for name in minutes)}:
        start, result = CHECKPOINTS / f"{name}.pt", out / f"{name}.pt"
        if start.exists() and not result.exists():
            shutil.copyfile(start, result)
    runs = {}
    for name, length in minutes.items():
        workers = max(1, (os.cpu_count() or 1) * needs[name] // sum(needs.values()))
        own = f"{USUAL} --minutes {length} --workers {workers}".split()
        command = [sys.executable, "-m", "degrain_training.train", name, *own, *more]
        runs[name] = subprocess.Popen([*command, "--checkpoints", str(out)])
    failed = [name for name, run in runs.items() if run.wait() != 0]
    if failed:
        raise SystemExit(f"Training failed for {', '.join(failed)}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="training/run job", description=__doc__)
    parser.add_argument("runs", nargs="+", metavar="MODEL:MINUTES")
    parser.add_argument("--out", type=Path, required=True, help="where the checkpoints go")
    options, rest = parser.parse_known_args()
    runs = (run.split(":") for run in options.runs)
    run_job({name: float(length) for name, length in runs}, options.out, rest)
