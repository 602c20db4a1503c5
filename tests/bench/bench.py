"""Prints each of atlasrun's figures beside its peer's from the same run; exits 1 if one misses its target."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import cache
import edges
import gpu
import hold
import key
import loop
import memory
import newcomer
import pixel_grid
import seams
import speed
from harness import Bench

PARTS = {
    "memory": memory,
    "hold": hold,
    "gpu": gpu,
    "edges": edges,
    "key": key,
    "speed": speed,
    "loop": loop,
    "cache": cache,
    "seams": seams,
    "pixel_grid": pixel_grid,
    "newcomer": newcomer,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of: {', '.join(PARTS)}")
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds data/ and tools/")
    parser.add_argument("--rounds", type=int, default=7, help="of each timing; the quickest counts")
    args = parser.parse_args()
    if unknown := [part for part in args.parts if part not in PARTS]:
        parser.error(f"there is no part '{unknown[0]}'; the parts are {', '.join(PARTS)}")
    if not (args.data / "tools/check_atlas.py").exists():
        parser.error(f"{args.data} does not hold the sample art and the measuring tools; name their folder with DATA=")
    with tempfile.TemporaryDirectory(prefix="atlasrun-bench-") as work:
        bench = Bench(args.binary.resolve(), args.data.resolve(), Path(work), args.rounds)
        os.environ["XDG_CACHE_HOME"] = f"{work}/cache"
        for part in args.parts or PARTS:
            PARTS[part].run(bench)
    print(f"\nMissed: {'; '.join(bench.missed)}" if bench.missed else "\nEvery target is met.")
    sys.exit(1 if bench.missed else 0)


if __name__ == "__main__":
    main()
