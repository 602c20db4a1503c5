"""What the cache saves a rerun, and what it costs a first run, at two lengths of video."""

import os
import shutil

from harness import Bench, compare, measure


def times(bench: Bench, seconds: int, rounds: int) -> list[float]:
    """The quickest run with --force, with an empty cache, with another `draws`, and with one more argument."""
    video = bench.work / "long.mp4"
    if not video.exists():
        ball = bench.data("footage/ball-on-green/ball.mp4")
        measure(["ffmpeg", "-nostdin", "-v", "error", "-stream_loop", 2, "-i", ball, "-c", "copy", video])
    forced = bench.command("edited.lua", video, seconds)
    first = [word for word in forced if word != "--force"]
    commands = [forced, first, [*first, "--set=dice.draws=16"], [*first, "unused"]]
    runs = []
    for _ in range(rounds):
        shutil.rmtree(os.environ["XDG_CACHE_HOME"], ignore_errors=True)
        costs = [measure(forced).seconds]
        shutil.rmtree(os.environ["XDG_CACHE_HOME"], ignore_errors=True)
        runs.append(costs + [measure(command).seconds for command in commands[1:]])
    return [1000 * min(column) for column in zip(*runs)]


def run(bench: Bench) -> None:
    for seconds, rounds in ((5, bench.rounds), (50, 2)):
        forced, first, redrawn, unchanged = times(bench, seconds, rounds)
        rows = {"--force": (forced, first), "another `draws`": (redrawn, first), "the same steps": (unchanged, first)}
        compare(f"{seconds} seconds of keyed 720p to an atlas, ms", "first run", rows)
        bench.verdict(f"times quicker with another `draws`, {seconds} s", first / redrawn, least=3)
        bench.verdict(f"of the time with --force, for a first run of {seconds} s", first / forced, most=1.1)
