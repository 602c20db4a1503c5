"""The key: its error on films whose right key is known, beside FFmpeg's best-tuned keyer."""

from harness import CLIPS, Bench, compare, measure


def scores(bench: Bench, backdrops: tuple[str, ...]) -> dict[str, dict]:
    found = {}
    for backdrop in backdrops:
        for clip in CLIPS:
            film = bench.work / f"{clip}-{backdrop}"
            bench.tool("make_footage", bench.data(f"clips/{clip}"), film, "--backdrop", backdrop)
            measure(bench.command("film.lua", film / "footage.mp4", "frames", out=f"{film.name}/keyed"))
            found[film.name] = bench.tool("score_key", film, film / "keyed/frames")
    return found


def run(bench: Bench) -> None:
    for name, backdrops, most in (("magenta", ("clean", "generated"), 0.60), ("green", ("green",), 1.0)):
        found = scores(bench, backdrops)
        rows = {film: (score["keyed"]["error"], score["ffmpeg"]["error"]) for film, score in found.items()}
        bench.verdict(f"of FFmpeg's error on {name}", compare(f"Key error on {name}", "FFmpeg", rows, 2), most=most)
        bench.verdict(f"the worst film on {name}", max(ours / theirs for ours, theirs in rows.values()), most=1.0)
        strays = max(score["keyed"]["stray"] for score in found.values())
        bench.verdict(f"most stray pixels per 1,000 of ink on {name}", strays, most=1.0)
