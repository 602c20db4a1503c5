"""GPU formats: the memory and the error of held takes in ASTC, from the files as they are written."""

import json
import subprocess
from pathlib import Path

import numpy as np
from harness import Bench, compare, measure
from PIL import Image

# The same frames without `hold` and without a GPU format, as atlasrun 0.1.0 packs them.
PLAIN_PIXELS = {"typing": 4_158_126, "looking": 4_308_291, "juggling": 4_584_636}


def decoded(file: Path) -> np.ndarray:
    subprocess.run(["astcenc", "-dl", file, file.with_suffix(".png"), "-silent"], check=True)
    return np.array(Image.open(file.with_suffix(".png")).convert("RGBA"))


def decibels(out: Path, atlas: dict) -> float:
    """Over premultiplied R, G, B and alpha, on the pixels that show in either the frame or its source."""
    pages = [decoded(out / page["gpu"][0]["image"]) for page in atlas["pages"]]
    squares = count = 0
    for frame in atlas["frames"]:
        source = np.array(Image.open(out / "frames" / f"{frame['name']}.png").convert("RGBA"), np.float32)
        source[..., :3] *= source[..., 3:] / 255
        drawn = np.zeros_like(source)
        for piece, left, top in frame["draws"]:
            page, x, y, width, height = atlas["pieces"][piece]
            left, top = left + frame["box"][0], top + frame["box"][1]
            drawn[top:, left:][:height, :width] = pages[page][y:, x:][:height, :width]
        difference = (drawn - source)[(source[..., 3] > 0) | (drawn[..., 3] > 0)]
        squares, count = squares + np.square(difference).sum(dtype=np.float64), count + difference.size
    return float(10 * np.log10(255**2 * count / squares))


def run(bench: Bench) -> None:
    rows, scores = {}, {}
    for take, pixels in PLAIN_PIXELS.items():
        measure(bench.command("compressed.lua", bench.data(f"takes/maid/{take}.webm"), out=f"gpu-{take}"))
        out = bench.work / f"gpu-{take}"
        atlas = json.loads((out / "atlas.json").read_bytes())
        rows[take] = (sum((out / page["gpu"][0]["image"]).stat().st_size for page in atlas["pages"]), 4 * pixels)
        scores[take] = decibels(out, atlas)
    compare("Decoded bytes of held takes in ASTC 4x4", "plain RGBA", rows)
    for take, (ours, theirs) in rows.items():
        bench.verdict(f"{take}'s bytes", ours, most=theirs // 6)
        bench.verdict(f"{take}'s dB against the frames before hold", scores[take], least=34)
