"""Lossy WebP: the colour error at piece edges, beside the same pixels' error in a plain grid sheet."""

import io
import math
import sys

import numpy as np
from harness import CLIPS, Bench, compare, measure
from PIL import Image

QUALITY = 88


def through_grid_sheet(frames: list[np.ndarray]) -> list[np.ndarray]:
    height, width = frames[0].shape[:2]
    columns = math.ceil(math.sqrt(len(frames)))
    sheet = np.zeros((math.ceil(len(frames) / columns) * height, columns * width, 4), np.uint8)
    corners = [(index // columns * height, index % columns * width) for index in range(len(frames))]
    cells = [np.s_[y : y + height, x : x + width] for y, x in corners]
    for cell, frame in zip(cells, frames):
        sheet[cell] = frame
    file = io.BytesIO()
    Image.fromarray(sheet).save(file, "webp", quality=QUALITY)
    decoded = np.array(Image.open(file).convert("RGBA"))
    return [decoded[cell] for cell in cells]


def edges_of(atlas: dict, frame: dict) -> np.ndarray:
    """The outermost pixels of each of a frame's draws."""
    edges = np.zeros(frame["size"][::-1], bool)
    for piece, dx, dy in frame["draws"]:
        x, y, (width, height) = frame["box"][0] + dx, frame["box"][1] + dy, atlas["pieces"][piece][3:]
        edges[y : y + height, x : x + width] = True
        edges[y + 1 : y + height - 1, x + 1 : x + width - 1] = False
    return edges


def mean_error(results: list[np.ndarray], sources: list[np.ndarray], masks: list[np.ndarray]) -> float:
    parts = [np.abs(a[mask][:, :3].astype(int) - b[mask][:, :3]) for a, b, mask in zip(results, sources, masks)]
    return float(np.concatenate(parts).mean())


def edge_errors(bench: Bench, *flags: str) -> dict[str, tuple[float, float]]:
    sys.path.append(str(bench.shared / "tools"))
    from check_atlas import rebuild
    from frames import floored, read_folder

    rows = {}
    for clip in CLIPS:
        folder = bench.data(f"clips/{clip}")
        sources = [floored(frame, 3) for frame in read_folder(folder).values()]
        measure(
            bench.command("clip.lua", folder, *flags, settings={"encode.quality": QUALITY, "verify.tolerance": 255})
        )
        atlas, rebuilt = rebuild(bench.work / "out/atlas.json")
        masks = [edges_of(atlas, frame) & (source[..., 3] > 0) for frame, source in zip(atlas["frames"], sources)]
        rows[clip] = (
            mean_error(list(rebuilt.values()), sources, masks),
            mean_error(through_grid_sheet(sources), sources, masks),
        )
    return rows


def run(bench: Bench) -> None:
    compare(f"Error at piece edges, quality {QUALITY}, without bleed", "grid sheet", edge_errors(bench, "unbled"), 2)
    bled = compare(f"Error at piece edges, quality {QUALITY}, with bleed", "grid sheet", edge_errors(bench), 2)
    bench.verdict("of the grid sheet's error", bled, most=1.10)
