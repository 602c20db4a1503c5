"""What `atlasrun init` and one run make of real takes."""

import json

from harness import Bench, compare, measure

INPUTS = {"dancer": "takes/dancer-on-grey/dancer.mp4", "devil": "takes/devil-on-black/devil.mp4", "maid": "takes/maid"}


def run(bench: Bench) -> None:
    rows, report = {}, bench.work / "report.json"
    for name, source in INPUTS.items():
        script = bench.work / f"{name}.lua"
        seconds = measure([bench.binary, "init", "--quiet", bench.data(source), script]).seconds
        seconds += measure([bench.binary, script, "--quiet", "--report", report]).seconds
        result = json.loads(report.read_text())["pipelines"][0]
        memory = result["memory"]
        label = f"{name}, {result['stats']['frames']} fr, {seconds:.0f} s"
        rows[label] = (memory["atlas_bytes"] / 1e6, memory["grid_bytes"] / 1e6)
    compare("Decoded MB from init's script", "grid sheet", rows, 2)
    bench.verdict("megabytes of the largest", max(ours for ours, _ in rows.values()), most=16)
