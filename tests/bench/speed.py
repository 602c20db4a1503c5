"""Speed and peak memory of whole processes, beside peers that run in turn with them."""

import json
from pathlib import Path

import numpy as np
from harness import CLIPS, Bench, compare, measure, race
from PIL import Image

BALL = "footage/ball-on-green/ball.mp4"


def clips(bench: Bench) -> None:
    default, quickest, sizes = {}, {}, {}
    for clip in CLIPS:
        folder = bench.data(f"clips/{clip}")
        quick = bench.command("clip.lua", folder, out="quick", settings={"encode.effort": 0})
        ours, ours_quick, theirs = race([bench.command("clip.lua", folder), quick, bench.baseline(clip)], bench.rounds)
        default[clip] = (1000 * ours.seconds, 1000 * theirs.seconds)
        quickest[clip] = (1000 * ours_quick.seconds, 1000 * theirs.seconds)
        sizes[clip] = tuple((bench.work / name).stat().st_size for name in ("out/atlas.webp", f"baseline/{clip}.webp"))
    bench.verdict(
        "times the baseline's speed", 1 / compare("PNG folder to verified WebP, ms", "baseline", default), least=1.8
    )
    bench.verdict("of the baseline's file", compare("Its file, bytes", "baseline", sizes), most=1.03)
    bench.verdict("times its speed at effort 0", 1 / compare("With effort = 0, ms", "baseline", quickest), least=5)


def ball(bench: Bench) -> None:
    filters = "format=rgba,colorkey=0x00ff00:0.3:0.15,despill=green,scale=-2:360"
    ffmpeg = ["ffmpeg", "-nostdin", "-v", "error", "-t", 4, "-i", bench.data(BALL), "-vf", filters, "-f", "null", "-"]
    ours, theirs = race(
        [bench.command("film.lua", bench.data(BALL), "trim", settings={"video.to": 4}), ffmpeg], bench.rounds
    )
    rows = {"four seconds": (1000 * ours.seconds, 1000 * theirs.seconds)}
    bench.verdict(
        "times FFmpeg's speed",
        1 / compare("The ball through key, despill, scale and trim, ms", "FFmpeg", rows),
        least=2,
    )
    peak = measure(bench.command("film.lua", bench.data(BALL), "atlas")).peak_bytes / 1e6
    compare("Peak memory from the ball to an atlas, MB", "as RGBA", {"500 frames": (peak, 500 * 1280 * 720 * 4 / 1e6)})
    bench.verdict("peak megabytes", peak, most=300)


def creatures(bench: Bench) -> None:
    """On one thread, where the time inside the codecs is a part of the wall time."""
    report = bench.work / "report.json"
    settings = {"pack.max_size": 4096, "encode.format": "png"}
    command = bench.command(
        "clip.lua", bench.creatures(), "unfloored", "undiced", "--jobs=1", "--report", report, settings=settings
    )
    runs = [(measure(command).seconds, json.loads(report.read_text())["codec_seconds"]) for _ in range(bench.rounds)]
    seconds, inside = min(runs)
    rows = {"creatures": (1000 * (seconds - inside), 1000 * seconds)}
    bench.verdict(
        "share outside the codecs", compare("Time outside the codecs, to verified PNG, ms", "in all", rows), most=0.25
    )


def png(bench: Bench) -> None:
    settings = {"pack.max_size": 4096, "encode.format": "png"}
    words = (bench.creatures(), "unfloored", "undiced", "unbled")
    ours, theirs = (bench.command("clip.lua", *words, out=out, settings=settings) for out in ("png", "png-0.1.0"))
    costs = race([ours, [bench.first_release(), *theirs[1:]]], bench.rounds)
    rows = {"creatures": tuple(1000 * cost.seconds for cost in costs)}
    bench.verdict("times 0.1.0's speed to PNG", 1 / compare("To a verified PNG, ms", "0.1.0", rows), least=1.7)
    rows = {"creatures": tuple((bench.work / out / "atlas.png").stat().st_size for out in ("png", "png-0.1.0"))}
    bench.verdict("of 0.1.0's PNG", compare("Its file, bytes", "0.1.0", rows), most=1)


def make_sprites(folder: Path, count: int) -> None:
    random = np.random.default_rng(count)
    for index in range(count):
        width, height = random.integers(8, 49, 2)
        y, x = np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
        shade = random.integers(60, 200, 3) + 50 * np.stack([x, y, x * y], -1)
        pixels = np.dstack([shade, np.clip(900 * (0.9 - x * x - y * y), 0, 255)]).astype(np.uint8)
        (folder / str(index // 100)).mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(folder / str(index // 100) / f"{index}.png", compress_level=1)


def growth(bench: Bench) -> None:
    for count in (2_000, 20_000):
        make_sprites(bench.work / str(count), count)
    for name, flags in (("undiced", ["undiced"]), ("diced", [])):
        few, many = race([bench.command("clip.lua", bench.work / count, *flags) for count in ("2000", "20000")], 3)
        rows = {
            "ms": (1000 * many.seconds, 1000 * few.seconds),
            "peak MB": (many.peak_bytes / 1e6, few.peak_bytes / 1e6),
        }
        compare(f"20,000 sprites, {name}", "2,000", rows)
        bench.verdict(f"times the time, {name}", many.seconds / few.seconds, most=13)
        bench.verdict(f"times the memory, {name}", many.peak_bytes / few.peak_bytes, most=11)


def run(bench: Bench) -> None:
    for part in (clips, ball, creatures, png, growth):
        part(bench)
