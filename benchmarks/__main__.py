"""Runs the named benchmarks, or all of them, and prints Markdown."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import builds, database, estimates, gate, in_browser, release, steps, tables

BENCHMARKS = {
    "hugo": builds.against_hugo,
    "asv": builds.against_asv,
    "release": release.side_by_side,
    "badges": builds.badges,
    "sweep": builds.dense_sweep,
    "database": database.whole_database,
    "estimates": estimates.accuracy,
    "scaling": builds.scaling,
    "history": builds.history,
    "table": tables.large_table,
    "start-up": builds.start_up,
    "preview": in_browser.preview,
    "search": in_browser.search,
    "steps": steps.accuracy_and_speed,
    "gate": gate.error_rates,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"no benchmark is named {', '.join(sorted(unknown))}")
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            BENCHMARKS[name](Path(scratch))
