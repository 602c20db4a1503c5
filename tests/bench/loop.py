"""The edit loop's skipped rerun beside a full one, and the circle texture beside its own encoding."""

import json

from harness import HERE, Bench, compare, measure, race


def rerun(bench: Bench) -> None:
    rows = {}
    for name, script, words in (
        ("the bat", "../../pipelines/bat.lua", []),
        ("wyvern", "clip.lua", [bench.data("clips/wyvern")]),
    ):
        full = bench.command(script, *words, out=f"rerun/{name}")
        costs = race([full, [word for word in full if word != "--force"]], bench.rounds)
        rows[name] = (1000 * costs[1].seconds, 1000 * costs[0].seconds)
    compare("An unchanged rerun, ms", "full run", rows, 1)
    bench.verdict("times quicker when skipped", min(full / skipped for skipped, full in rows.values()), least=10)


def circles(bench: Bench) -> None:
    report = bench.work / "report.json"
    whole = measure(bench.command(str(HERE / "circles.lua"), "--report", report))
    step = json.loads(report.read_text())["pipelines"][0]["steps"][0]
    rows = {f"{step['counts']['circles']:,} circles": (1000 * step["seconds"], 1000 * whole.seconds)}
    compare("A 2048x2048 circle texture, ms", "with PNG", rows)
    bench.verdict("seconds to make it", step["seconds"], most=1.0)


def run(bench: Bench) -> None:
    rerun(bench)
    circles(bench)
