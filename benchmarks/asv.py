"""One nightly history, as asv's results and as plain rows. A tenth of the kernels slow by 20%."""

import json
import random
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

COMMAND = [sys.executable, "-m", "asv", "publish", "--html-dir", "_site"]

_NIGHTS, _KERNELS = 300, 100
_SIZES = [256 << step for step in range(5)]
_MACHINE = {"machine": "ci", "arch": "x86_64", "cpu": "x", "os": "Linux", "ram": "1"}


def project(folder: Path) -> Path:
    days = [datetime(2025, 1, 1, tzinfo=UTC) + timedelta(night) for night in range(_NIGHTS)]
    names, sizes = [f"bench.time_k{kernel}" for kernel in range(_KERNELS)], [list(map(str, _SIZES))]
    about = {"code": "", "params": sizes, "param_names": ["n"], "type": "time", "unit": "seconds"}
    files: dict[str, Any] = {
        "site.toml": "history_detail = 10\n",
        "asv.conf.json": {
            "version": 1,
            "project": "p",
            "repo": "repo",
            "branches": ["main"],
            "environment_type": "existing",
        },
        "results/ci/machine.json": _MACHINE | {"version": 1},
        "results/benchmarks.json": {"version": 2}
        | {name: about | {"name": name, "version": "1"} for name in names},
    }
    dice = random.Random(1)
    for night, (day, commit) in enumerate(zip(days, _commits(folder / "repo", days), strict=True)):
        factors = [1.2 if k % 10 == 0 and night > 50 + k else 1 for k in range(_KERNELS)]
        times = {
            name: [round(n / 20 * factor * dice.gauss(1, 0.01), 3) for n in _SIZES]
            for name, factor in zip(names, factors, strict=True)
        }
        files[f"results/ci/{commit[:8]}-py.json"] = {
            "version": 2,
            "commit_hash": commit,
            "date": int(day.timestamp() * 1000),
            "env_name": "py",
            "python": "3.11",
            "params": _MACHINE | {"python": "3.11"},
            **{key: {} for key in ("requirements", "env_vars", "durations")},
            "result_columns": ["result", "params", "version"],
            "results": {
                name: [[us / 1e6 for us in own], sizes, "1"] for name, own in times.items()
            },
        }
        sitting = {
            "host": "ci",
            "hardware": "NVIDIA L4",
            "revision": commit,
            "observed_at": day.isoformat(),
        }
        files[f"content/records/{night}.jsonl"] = "\n".join(
            json.dumps(
                {"kernel": name, "implementation": "p", "parameters": {"n": n}, "median_us": us}
                | sitting
            )
            for name, own in times.items()
            for n, us in zip(_SIZES, own, strict=True)
        )
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return folder


def _commits(repository: Path, days: list[datetime]) -> list[str]:
    def git(*words: str, text: str = "") -> str:
        return subprocess.check_output(["git", "-C", repository, *words], input=text, text=True)

    repository.mkdir(parents=True)
    git("init", "--quiet", "--initial-branch=main")
    commit = "commit refs/heads/main\ncommitter a <a@example.org> {:.0f} +0000\ndata 1\nx\n"
    git("fast-import", "--quiet", text="".join(commit.format(day.timestamp()) for day in days))
    return git("rev-list", "--reverse", "main").split()
