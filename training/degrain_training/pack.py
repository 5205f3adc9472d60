"""Deals the training data into parts of a limited size, each a fair sample of the whole."""

import argparse
import math
import shutil
from pathlib import Path

from .data.pictures import picture_paths


def pack(data: Path, out: Path, megabytes: float) -> list[Path]:
    sets = [picture_paths(data, kind) for kind in ("clean", "noise", "noisy", "gt")]
    total = sum(path.stat().st_size for paths in sets for path in paths)
    parts = [out / f"part-{n + 1}" for n in range(math.ceil(total / 1e6 / megabytes))]
    out.mkdir(parents=True)
    for paths in sets:
        for number, path in enumerate(paths):
            copy = parts[number % len(parts)] / path.relative_to(data)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
    return parts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="training/run pack", description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True, help="a folder that does not exist yet")
    parser.add_argument("--megabytes", type=float, default=34, help="about the size of a part")
    options = parser.parse_args()
    print(*pack(options.data, options.out, options.megabytes), sep="\n")
