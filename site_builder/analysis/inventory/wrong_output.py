"""Wrong is wrong everywhere: a failed check or a gross error takes that code's figures away."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from site_builder.analysis.inventory.result_table import Fault, Setting
from site_builder.analysis.inventory.run_table import RunTable
from site_builder.analysis.inventory.sittings import Sitting
from site_builder.columns import Coded, Ints, Mask, grouped, members
from site_builder.model import MODIFIED, WRONG_OUTPUT, Details, Run
from site_builder.model.number_types import bits, number_types

# An error is gross at this many times another's, if rounding to so many bits cannot explain it.
_GROSS = 100
_ROUNDING = {8: 16.0, 16: 4.0}
_ROUNDING_OF_WIDER_TYPES = 0.5


def faults_of(
    runs: RunTable, kernel: Ints, settings: Coded[Setting], sittings: Coded[Sitting]
) -> tuple[Coded[Fault | None], list[Run]]:
    """What spoils each run's figure, and the runs that erred grossly.

    One wrong run spoils whatever else that code recorded on that workload and machine.
    """
    failed, suspect = _failed_a_check(runs), _erred(runs)
    machine = settings.map(lambda setting: setting.host.machine)
    peers = grouped(kernel, runs.workload_key, machine)
    rows = np.flatnonzero(peers.beside(failed | suspect))
    run_in = dict(zip(rows.tolist(), runs.at(rows), strict=True))
    code_in = dict(zip(run_in, map(_code, run_in.values(), sittings.at(rows)), strict=True))
    faults: dict[int, Fault] = {}
    erring: list[int] = []
    for among in members(peers.of_row, rows):
        beside = [run_in[row] for row in among]
        least = _least_errors(beside)
        gross = [row for row in among if suspect[row] and _is_gross(run_in[row], least)]
        # A failed check comes last, and so speaks for code that also erred grossly.
        wrong = {code_in[row]: run_in[row] for row in gross + [r for r in among if failed[r]]}
        spoilt = (row for row in among if run_in[row].measurement and code_in[row] in wrong)
        faults |= {row: _fault(wrong[code_in[row]]) for row in spoilt}
        erring += gross
    column = Coded.of(faults.values()).spread(list(faults), len(runs), None)
    return column, [run_in[row] for row in sorted(erring)]


def may_be_wrong(runs: RunTable) -> Mask:
    return _failed_a_check(runs) | _erred(runs)


def _failed_a_check(runs: RunTable) -> Mask:
    return runs.status.where(lambda status: status in WRONG_OUTPUT) & ~runs.is_withdrawn


def _erred(runs: RunTable) -> Mask:
    return runs.details.where(_is_suspect) & runs.is_timed


def _least_errors(runs: Sequence[Run]) -> dict[tuple[str, bool], float]:
    """By implementation, and by whether the runs record an error at all."""
    errors = defaultdict(list)
    for run in runs:
        if run.measurement and not run.details.withdrawn:
            error = run.details.max_error
            errors[run.implementation, error is not None].append(error or 0)
    return {key: min(own) for key, own in errors.items()}


def _is_gross(run: Run, least_errors: dict[tuple[str, bool], float]) -> bool:
    """A rival that records no error is the reference. Its own such runs say nothing."""
    least = min(error for key, error in least_errors.items() if key != (run.implementation, False))
    return is_gross(run, least)


def is_gross(run: Run, least_error: float) -> bool:
    """Whether no tolerance allows its error, and that is far beyond what other runs achieve."""
    error = run.details.max_error or 0
    is_suspect = run.measurement is not None and _is_suspect(run.details)
    return is_suspect and error > max(_GROSS * least_error, _rounding(run))


def gross_error_text(run: Run) -> str:
    return f"Its largest error, {run.details.max_error:.3g}, is far beyond that of other runs."


def _is_suspect(details: Details) -> bool:
    return (
        (details.max_error or 0) > _ROUNDING_OF_WIDER_TYPES
        and details.tolerance is None
        and not details.withdrawn
    )


def _fault(wrong: Run) -> Fault:
    if wrong.measurement:
        return Fault("passed", gross_error_text(wrong))
    detail = f": {wrong.reason}" if wrong.reason else "."
    return Fault(wrong.status, f"Another run of this code gave wrong output{detail}")


def _rounding(run: Run) -> float:
    text = f"{run.kernel.name} {run.implementation} {run.workload.label}".lower()
    narrowest = min(map(bits, number_types("type", text)), default=32)
    allowed = (most for width, most in _ROUNDING.items() if narrowest <= width)
    return next(allowed, _ROUNDING_OF_WIDER_TYPES)


def _code(run: Run, sitting: Sitting) -> Hashable:
    """Tells one version of an implementation from the others.

    Code with no revision, or with changes since, may differ from one sitting to the next.
    """
    ids, revision = run.details.given_ids, run.revision_name or MODIFIED
    name = (ids and ids.implementation) or run.implementation
    return name, revision, revision.endswith(MODIFIED) and sitting.is_stated and sitting
