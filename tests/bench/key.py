"""The key: its error on films whose right key is known, beside FFmpeg's best-tuned keyer."""

import hashlib
import shutil
import subprocess
from pathlib import Path

from harness import CLIPS, KEPT, Bench, compare, measure

TAKES = ("juggling", "looking", "typing")
# The backdrops, then the most for the edge, for flicker, and for what is left and the holes.
TARGETS = ((("generated", "rough"), 0.68, 0.85, 0.1), (("grey", "white", "black"), 0.60, 0.85, 1.0))


def films_folder(bench: Bench) -> Path:
    """Tuning FFmpeg for a film is slow, so films are kept for as long as it and the tools stay the same."""
    digest = hashlib.sha256(subprocess.run(["ffmpeg", "-version"], check=True, capture_output=True).stdout)
    for tool in ("frames", "make_footage", "score_key"):
        digest.update((bench.shared / "tools" / f"{tool}.py").read_bytes())
    return KEPT / f"films-{digest.hexdigest()[:12]}"


def scores(bench: Bench, sources: list[Path], backdrops: tuple[str, ...]) -> dict[str, dict]:
    found, folder = {}, films_folder(bench)
    for backdrop in backdrops:
        for source in sources:
            film = folder / f"{source.stem}-{backdrop}"
            if not (film / "ffmpeg.json").exists():
                shutil.rmtree(film, ignore_errors=True)
                bench.tool("make_footage", source, film, "--backdrop", backdrop)
            measure(bench.command("film.lua", film / "footage.mp4", "frames", out=film.name))
            found[film.name] = bench.tool("score_key", film, bench.work / film.name / "frames")
    return found


def rows_of(found: dict[str, dict], figure: str) -> dict[str, tuple[float, float]]:
    return {film: (score["keyed"][figure], score["ffmpeg"][figure]) for film, score in found.items()}


def worst(found: dict[str, dict], figure: str) -> float:
    return max(score["keyed"][figure] for score in found.values())


def clips(bench: Bench) -> None:
    for name, backdrops, most in (("magenta", ("clean", "generated"), 0.446), ("green", ("green",), 0.597)):
        found = scores(bench, [bench.data(f"clips/{clip}") for clip in CLIPS], backdrops)
        rows = rows_of(found, "error")
        bench.verdict(f"of FFmpeg's error on {name}", compare(f"Key error on {name}", "FFmpeg", rows, 2), most=most)
        bench.verdict(f"the worst film on {name}", max(ours / theirs for ours, theirs in rows.values()), most=1.0)
        bench.verdict(f"most stray pixels per 1,000 of ink on {name}", worst(found, "stray"), most=1.0)


def takes(bench: Bench) -> None:
    for backdrops, edge, flicker, wrong in TARGETS:
        found = scores(bench, [bench.data(f"takes/maid/{take}.webm") for take in TAKES], backdrops)
        name = ", ".join(backdrops)
        for figure, title, most in (("edge", "edge error", edge), ("flicker", "flicker", flicker)):
            ratio = compare(f"The takes' {title} on {name}", "FFmpeg", rows_of(found, figure), 2)
            bench.verdict(f"of FFmpeg's {title} on {name}", ratio, most=most)
        bench.verdict(f"most backdrop left per 1,000 of ink on {name}", worst(found, "left"), most=wrong)
        bench.verdict(f"most holes per 1,000 of ink on {name}", worst(found, "holes"), most=wrong)


def glass(bench: Bench) -> None:
    """The yeti's folder has a large translucent part with a sharp edge."""
    rows = rows_of(scores(bench, [bench.creatures() / "yeti"], ("generated",)), "error")
    bench.verdict("of FFmpeg's error on the yeti", compare("Key error on the yeti", "FFmpeg", rows, 2), most=1.0)


def run(bench: Bench) -> None:
    clips(bench)
    takes(bench)
    glass(bench)
