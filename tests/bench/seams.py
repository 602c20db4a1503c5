"""Loops of generated takes closed with `morph = 6`, beside a plain cut and a cross-fade of the same frames."""

from pathlib import Path

import numpy as np
from harness import Bench, measure
from PIL import Image

TAKES = ("juggling", "looking", "typing")
OVERLAP = 6
HAZE = 3  # alpha within this of clear or solid is not translucent


def load(folder: Path) -> list[np.ndarray]:
    """Premultiplied, as a screen shows them."""
    frames = [np.asarray(Image.open(file).convert("RGBA"), np.float32) for file in sorted(folder.glob("*.png"))]
    return [np.dstack([frame[..., :3] * frame[..., 3:] / 255, frame[..., 3]]) for frame in frames]


def steps(frames: list[np.ndarray]) -> list[float]:
    return [float(np.abs(after - before).mean()) for before, after in zip(frames, frames[1:])]


def translucent(frames: list[np.ndarray]) -> int:
    return max(int(((frame[..., 3] > HAZE) & (frame[..., 3] < 255 - HAZE)).sum()) for frame in frames)


def score(loop: list[np.ndarray], source: list[np.ndarray]) -> tuple[float, float]:
    """The largest step over what is allowed, and the most translucent pixels over the source's most."""
    round_trip = steps([*loop, loop[0]])
    allowed = max(2 * float(np.median(round_trip)), *steps(source))
    return max(round_trip) / allowed, translucent(loop) / translucent(source)


def faded(source: list[np.ndarray]) -> list[np.ndarray]:
    times = [(index + 1) / (OVERLAP + 1) for index in range(OVERLAP)]
    start = [tail * (1 - time) + head * time for tail, head, time in zip(source[-OVERLAP:], source, times)]
    return start + source[OVERLAP:-OVERLAP]


def run(bench: Bench) -> None:
    print("\nLoops closed with morph = 6: the largest step over that allowed, and translucent pixels over the source's")
    print(f"  {'':22}{'frames':>8}{'step':>8}{'plain cut':>12}{'translucent':>14}{'cross-fade':>12}")
    scores = []
    for take in TAKES:
        for name, span in (("found", ()), ("3 to 4.75 s", (3, 4.75))):
            out = f"seams/{take}-{len(span)}"
            measure(bench.command("seams.lua", bench.data(f"takes/maid/{take}.webm"), *span, out=out))
            source, loop = (load(bench.work / out / folder / "loop") for folder in ("source", "closed"))
            step, soft = score(loop, source)
            cut, fade = score(source[:-OVERLAP], source)[0], score(faded(source), source)[1]
            print(f"  {f'{take}, {name}':22}{len(loop):8}{step:8.2f}{cut:12.2f}{soft:14.2f}{fade:12.2f}")
            scores.append((step, soft))
    bench.verdict("largest step over that allowed", max(step for step, _ in scores), most=1.0)
    bench.verdict("translucent pixels over the source's", max(soft for _, soft in scores), most=1.3)
