"""`pixel_grid` on real pixel art that is enlarged and spoiled here, beside a resize that is told the true size."""

import io
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from harness import Bench, measure
from PIL import Image

SEED = 4
CASES = 12  # of each kind
PITCHES, JITTER, BLURS, NOISE = (3.7, 10.3), 0.03, (0.5, 1.0), 3.0
TOLERANCE = 12  # levels in a channel
MAGENTA = (255, 0, 255, 255)
Pixels = np.ndarray


@dataclass
class Kind:
    art: str
    backdrop: bool = False
    keyed: bool = False
    offset: bool = False
    codec: str = "png"
    clean: bool = False


KINDS = {
    "small sprites": Kind("small"),
    "large sprites": Kind("large"),
    "flat areas": Kind("flat"),
    "dithering": Kind("dithered"),
    "opaque scenes": Kind("scenes"),
    "on a backdrop": Kind("small", backdrop=True),
    "after key": Kind("small", backdrop=True, keyed=True),
    "margins, offset": Kind("small", offset=True),
    "JPEG 90": Kind("small", backdrop=True, codec="jpeg"),
    "H.264, CRF 18": Kind("small", backdrop=True, codec="h264"),
    "enlarged cleanly": Kind("small", clean=True),
}


def hardened(picture: Image.Image) -> Pixels:
    pixels = np.array(picture.convert("RGBA"))
    return np.where(pixels[..., 3:] < 128, 0, pixels | np.array([0, 0, 0, 255], np.uint8)).astype(np.uint8)


def archive(path: Path) -> list[Pixels]:
    """Crossfire keeps its PNGs end to end in one file."""
    files = re.findall(rb"\x89PNG.*?IEND....", path.read_bytes(), re.DOTALL)
    return [hardened(Image.open(io.BytesIO(file))) for file in files]


def changes(art: Pixels, step: int = 1) -> Pixels:
    return (art[:, step:] != art[:, :-step]).any(axis=2)


def gather(bench: Bench, random: np.random.Generator) -> dict[str, list[Pixels]]:
    crossfire = bench.package("crossfire-client-images") / "usr/share/games/crossfire-client"
    every = archive(crossfire / "crossfire.base") + archive(crossfire / "crossfire.clsc")
    # A picture with hardly any edges has no grid to find, and one with a magenta-like colour cannot be keyed.
    every = [art for art in every if min(changes(side).any(axis=0).sum() for side in (art, art.swapaxes(0, 1))) >= 12]
    sprites = [art for art in every if 0.15 < (art[..., 3] > 0).mean() < 0.8 and not has_magenta(art)]
    scenes = []
    for path in sorted((bench.package("crawl-tiles-data") / "usr/share/crawl/dat/tiles").glob("title_denzi*.png")):
        scenes += [hardened(Image.open(path))[200:296, left:left + 128] for left in (70, 200)]
    found = {
        "small": [art for art in sprites if max(art.shape) <= 32],
        "large": [art for art in sprites if min(art.shape[:2]) >= 64],
        "flat": [art for art in every if changes(art).sum() < 0.2 * (art[..., 3] > 0).sum()],
        "dithered": [art for art in every if changes(art).mean() > changes(art, 2).mean() + 0.1],
        "scenes": scenes,
    }
    return {name: [arts[index] for index in random.permutation(len(arts))] for name, arts in found.items()}


def has_magenta(art: Pixels) -> bool:
    return bool((art[..., [0, 2]].min(axis=2).astype(int) - art[..., 1] > 100).any())


def spread(cells: int, pitch: float, blur: float, offset: float, random: np.random.Generator) -> Pixels:
    """The share of each cell in each pixel along one axis. Each cell's width is off by itself, so the grid drifts."""
    lines = np.concatenate([[0], np.cumsum(pitch * (1 + JITTER * random.standard_normal(cells)))]) - offset
    pixels = np.arange(round(lines[-1]))
    lines[0], lines[-1] = -np.inf, np.inf
    shares = np.diff(np.clip(lines[None] - pixels[:, None], 0, 1), axis=1)
    kernel = np.exp(-0.5 * ((pixels[:, None] - pixels[None]) / blur) ** 2)
    return (kernel / kernel.sum(axis=1, keepdims=True) @ shares).astype(np.float32)


def spoiled(art: Pixels, kind: Kind, pitch: float, random: np.random.Generator) -> Image.Image:
    height, width = art.shape[:2]
    if kind.clean:
        pitch = round(pitch) if random.random() < 0.5 else pitch
        return Image.fromarray(art).resize((round(width * pitch), round(height * pitch)), Image.NEAREST)
    blur, offsets = random.uniform(*BLURS), random.uniform(-0.3, 0.3, 2) * pitch * kind.offset
    down, across = (spread(cells, pitch, blur, offset, random) for cells, offset in zip((height, width), offsets))
    large = np.stack([down @ art[..., channel] @ across.T for channel in range(4)], axis=2)
    large[..., :3] *= 255 / np.maximum(large[..., 3:], 1)
    large[..., :3] += random.normal(0, NOISE, large[..., :3].shape)
    return Image.fromarray(large.round().clip(0, 255).astype(np.uint8))


def store(picture: Image.Image, codec: str, folder: Path) -> Path:
    folder.mkdir(parents=True)
    path = folder / ("art.jpg" if codec == "jpeg" else "art.png")
    (picture if codec == "png" else picture.convert("RGB")).save(path, quality=90, compress_level=1)
    if codec == "h264":
        film, ffmpeg = folder.with_suffix(".mp4"), ["ffmpeg", "-v", "error", "-y", "-i"]
        even = "crop=trunc(iw/2)*2:trunc(ih/2)*2:0:0"
        subprocess.run([*ffmpeg, path, "-vf", even, "-pix_fmt", "yuv420p", "-crf", "18", film], check=True)
        subprocess.run([*ffmpeg, film, "-sws_flags", "accurate_rnd+full_chroma_int", path], check=True)
    return path


def ink_of(pixels: Pixels) -> Pixels:
    rows, columns = np.nonzero(pixels[..., 3])
    return pixels[rows.min():rows.max() + 1, columns.min():columns.max() + 1]


def right_share(truth: Pixels, found: Pixels | None, tolerance: int) -> float:
    """Of the pixels that have ink in either, backdrop aside. A wrong size has none right."""
    if found is None or found.shape != truth.shape:
        return 0
    right = (np.abs(truth.astype(int) - found) <= tolerance).all(axis=2)
    return right[~right | (truth[..., 3] > 0) & (truth != MAGENTA).any(axis=2)].mean()


def make_cases(bench: Bench, arts: dict[str, list[Pixels]], random: np.random.Generator) -> list[tuple]:
    cases = []
    for title, kind in KINDS.items():
        for pitch in np.linspace(*PITCHES, CASES):
            art = arts[kind.art].pop()
            art = np.pad(art, [random.integers(3, 12, 2), random.integers(3, 12, 2), (0, 0)]) if kind.offset else art
            art = np.pad(art, [(2, 2), (2, 2), (0, 0)]) if kind.backdrop else art
            shown = np.where(art[..., 3:] > 0, art, MAGENTA).astype(np.uint8) if kind.backdrop else art
            folder = bench.work / "enlarged" / f"{len(cases)}{'-keyed' * kind.keyed}"
            path = store(spoiled(shown, kind, pitch, random), kind.codec, folder)
            cases.append((title, path, art if kind.keyed else shown))
    return cases


def recovered(bench: Bench, paths: list[Path]) -> list[Pixels | None]:
    folder = paths[0].parents[1]
    (folder / "list.txt").write_text("".join(f"{path.parent.name}\n" for path in paths))
    measure(bench.command("pixel_grid.lua", folder, out=f"{folder.name}-out"))
    results = [bench.work / f"{folder.name}-out" / path.parent.name / "art.png" for path in paths]
    return [hardened(Image.open(path)) if path.exists() else None for path in results]


def run(bench: Bench) -> None:
    random = np.random.default_rng(SEED)
    arts = gather(bench, random)
    cases = make_cases(bench, arts, random)
    rows: dict[str, list] = {title: [] for title in KINDS}
    for (title, path, truth), found in zip(cases, recovered(bench, [case[1] for case in cases])):
        tolerance = 0 if KINDS[title].clean else TOLERANCE
        peer = hardened(Image.open(path).resize(truth.shape[1::-1], Image.NEAREST))
        if KINDS[title].keyed:
            peer[(np.abs(peer.astype(int) - MAGENTA) < 64).all(axis=2)] = 0
        theirs = right_share(truth, peer, tolerance)
        if KINDS[title].offset and found is not None:  # nothing shows how many cells an empty, cut margin had
            truth, found = ink_of(truth), ink_of(found)
        is_sized = found is not None and found.shape == truth.shape
        rows[title].append((is_sized, right_share(truth, found, tolerance), theirs))
    print(f"\nTrue pixels from enlarged art\n  {'':22}{'right size':>12}{'pixels, %':>12}{'worst':>8}{'resize':>8}")
    for title, row in rows.items():
        sizes, ours, theirs = np.array(row).T
        figures = f"{100 * ours.mean():12.1f}{100 * ours.min():8.1f}{100 * theirs.mean():8.1f}"
        print(f"  {title:22}{f'{sizes.sum():.0f} of {CASES}':>12}{figures}")
    plain = np.array([rows[title] for title, kind in KINDS.items() if kind.codec == "png" and not kind.clean])
    bench.verdict("share with the original size", plain[..., 0].mean(), least=1)
    bench.verdict("share of the pixels, with jitter, blur and noise", plain[..., 1].mean(), least=0.97)
    bench.verdict("share of the pixels, enlarged cleanly", np.array(rows["enlarged cleanly"])[:, 1].mean(), least=1)
    originals = [art for name in ("small", "large", "flat", "dithered") for art in arts[name][:100]]
    paths = [store(Image.fromarray(art), "png", bench.work / f"true/{index}") for index, art in enumerate(originals)]
    changed = sum(found is not None for found in recovered(bench, paths))
    bench.verdict(f"of {len(paths)} pictures at their true size, not refused", changed, most=0)
