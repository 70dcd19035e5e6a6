"""How often `compare` fails an unchanged set of kernels, and how often it catches a slow one."""

import contextlib
import io
import json
import random
from pathlib import Path

from site_builder.cli import main

KERNELS = 500
SAMPLES = 20
_TRIALS = 200


def verdicts(
    scratch: Path, seed: int, noise: float, slowdown: float = 0.0, drift: float = 0.0
) -> dict[str, str]:
    """Each kernel's verdict. `kernel 0` is slowed, and each kernel drifts by its own amount."""
    dice = random.Random(seed)
    files = [scratch / "old.jsonl", scratch / "new.jsonl"]
    for file in files:
        rows = []
        for number in range(KERNELS):
            centre = 100.0
            if file is files[1]:
                centre *= dice.gauss(1, drift) * (1 + slowdown * (number == 0))
            samples = [centre * dice.gauss(1, noise) for _ in range(SAMPLES)]
            row = {"kernel": f"kernel {number}", "implementation": "a", "hardware": "Simulated"}
            rows.append(json.dumps(row | {"samples_us": samples}))
        file.write_text("\n".join(rows))
    (config := scratch / "site.toml").touch()
    with contextlib.redirect_stdout(io.StringIO()) as report:
        main(["compare", *map(str, files), "--format=json", "--jobs=1", f"--config={config}"])
    return {r["kernel"]: r["verdict"] for r in json.loads(report.getvalue())["results"]}


def error_rates(scratch: Path) -> None:
    print(f"\n| {KERNELS} kernels of {SAMPLES} samples | Of {_TRIALS} comparisons |\n|---|--:|")
    unchanged = {
        "Unchanged, 2% noise": (0.02, 0.0),
        "Unchanged, 5% noise": (0.05, 0.0),
        "Unchanged, 2% noise and 2% drift between sittings": (0.02, 0.02),
    }
    for name, (noise, drift) in unchanged.items():
        trials = (verdicts(scratch, seed, noise, drift=drift) for seed in range(_TRIALS))
        failures = sum("slower" in trial.values() for trial in trials)
        print(f"| {name} | {failures / _TRIALS:.1%} fail |", flush=True)
    for noise in (0.02, 0.05):
        trials = (verdicts(scratch, seed, noise, slowdown=0.1) for seed in range(_TRIALS))
        caught = sum(trial["kernel 0"] == "slower" for trial in trials)
        print(f"| One kernel 10% slower, {noise:.0%} noise | {caught / _TRIALS:.1%} catch it |")
