"""Decoded memory: atlas pixels beside the baseline packer's, and beside the ink."""

import math

import numpy as np
from harness import CLIPS, Bench, compare, measure
from PIL import Image


def against_baseline(bench: Bench) -> None:
    rows, extra_draws = {}, 0
    for clip in CLIPS:
        measure(bench.baseline(clip))
        theirs = bench.tool("check_atlas", bench.work / "baseline" / f"{clip}.json")
        draws = math.ceil(1e6 * theirs["draws"] / theirs["frames"]) / 1e6
        ours = bench.atlas(bench.data(f"clips/{clip}"), settings={"dice.draws": draws})
        rows[clip] = (ours["atlas_px"], theirs["atlas_px"])
        extra_draws += max(0, ours["draws"] - theirs["draws"])
    bench.verdict(
        "of the baseline's pixels", compare("Atlas pixels, at the baseline's draws", "baseline", rows), most=0.87
    )
    bench.verdict("draws beyond the baseline's", extra_draws, most=0)


def against_ink(bench: Bench) -> None:
    rows = {}
    for clip in CLIPS:
        ours = bench.atlas(bench.data(f"clips/{clip}"), settings={"dice.draws": 32, "pipeline.border": 0})
        rows[clip] = (ours["atlas_px"], ours["ink_px"])
    bench.verdict("of the ink", compare("Atlas pixels, border 0 and 32 draws", "ink", rows), most=1.12)


def portraits(bench: Bench) -> None:
    ours = bench.atlas(bench.data("stills/portraits"), "unfloored", settings={"dice.draws": 64})
    compare(
        "Atlas pixels of frames that share most of their ink", "ink", {"portraits": (ours["atlas_px"], ours["ink_px"])}
    )
    bench.verdict("portraits' pixels", ours["atlas_px"], most=250_000)


def creatures(bench: Bench) -> None:
    distinct = {}
    for file in bench.creatures().rglob("*.png"):
        image = Image.open(file).convert("RGBA")
        if box := image.getchannel("A").getbbox():
            pixels = np.array(image.crop(box))
            pixels[pixels[..., 3] == 0] = 0
            distinct[pixels.shape, pixels.tobytes()] = (pixels.shape[0] + 2) * (pixels.shape[1] + 2)
    ours = bench.atlas(bench.creatures(), "unfloored", "undiced", settings={"pack.max_size": 4096})
    rows = {"creatures": (ours["atlas_px"], sum(distinct.values()))}
    compare("Atlas pixels, undiced, beside the distinct trimmed frames with their borders", "frames", rows)
    bench.verdict("creatures' pixels", ours["atlas_px"], most=7_457_000)


def run(bench: Bench) -> None:
    for part in (against_baseline, against_ink, portraits, creatures):
        part(bench)
