"""What `hold` saves on real takes and on keyed H.264, the error that it adds, and how its cost grows."""

import json
from pathlib import Path

from harness import Bench, compare, measure, race

# Atlas pixels of the first five seconds in release 0.1.0, which had no `hold`.
RELEASED = {"typing": 4_158_126, "looking": 4_308_291, "juggling": 4_584_636}


def pixels(bench: Bench, out: str, *words: str | Path | int) -> int:
    measure(bench.command("hold.lua", *words, out=out))
    pages = json.loads((bench.work / out / "hold.json").read_text())["pages"]
    return sum(page["width"] * page["height"] for page in pages)


def check_error(bench: Bench, names: list[str]) -> None:
    scores = [bench.tool("score_hold", bench.work / name / "before", bench.work / name / "after") for name in names]
    for name, score in zip(names, scores):
        print(f"  {name:22}{score['psnr']} dB, worst frame {score['worst_psnr']} dB, worst spot {score['worst_spot']}")
    bench.verdict("lowest PSNR", min(score["psnr"] for score in scores), least=38)
    bench.verdict("PSNR of the worst frame", min(score["worst_psnr"] for score in scores), least=34)
    bench.verdict("worst spot", max(score["worst_spot"] for score in scores), most=40)


def takes(bench: Bench) -> None:
    rows = {
        name: (pixels(bench, name, bench.data(f"takes/maid/{name}.webm"), 5, "saved"), released)
        for name, released in RELEASED.items()
    }
    bench.verdict("of 0.1.0's pixels", compare("Atlas pixels of five seconds, with hold", "0.1.0", rows), most=0.55)
    check_error(bench, list(rows))


def keyed(bench: Bench) -> None:
    bench.tool("make_footage", bench.data("takes/maid/typing.webm"), bench.work / "filmed", "--backdrop", "generated")
    videos = {
        "typing on magenta": (bench.work / "filmed/footage.mp4", 1),
        "dancer": (bench.data("takes/dancer-on-grey/dancer.mp4"), 4),
        "devil": (bench.data("takes/devil-on-black/devil.mp4"), 4),
    }
    rows = {
        name: (pixels(bench, name, *video, "keyed", "saved"), pixels(bench, "unheld", *video, "keyed", "unheld"))
        for name, video in videos.items()
    }
    compare("Atlas pixels of keyed H.264, with hold", "without", rows)
    bench.verdict("of the pixels without hold, at worst", max(ours / theirs for ours, theirs in rows.values()), most=1)
    check_error(bench, list(rows))


def growth(bench: Bench) -> None:
    take, report = bench.data("takes/maid/typing.webm"), bench.work / "report.json"
    short, long = race([bench.command("hold.lua", take, seconds, "--report", report) for seconds in (1, 10)], 3)
    rows = {
        "ms": (1000 * long.seconds, 1000 * short.seconds),
        "peak MB": (long.peak_bytes / 1e6, short.peak_bytes / 1e6),
    }
    compare("Ten seconds of a take to an atlas, with hold", "one second", rows)
    bench.verdict("times the time, with hold", long.seconds / short.seconds, most=13)
    bench.verdict("times the memory, with hold", long.peak_bytes / short.peak_bytes, most=11)
    steps = {step["name"]: step["seconds"] for step in json.loads(report.read_text())["pipelines"][0]["steps"]}
    compare("Of those ten seconds, ms in hold", "all steps", {"": (1000 * steps["hold"], 1000 * sum(steps.values()))})


def run(bench: Bench) -> None:
    for part in (takes, keyed, growth):
        part(bench)
