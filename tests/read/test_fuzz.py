"""Any damage to a valid file gives runs or diagnostics. `make fuzz` tries far more."""

import copy
import faulthandler
import io
import json
import shutil
import tomllib
from contextlib import contextmanager
from pathlib import Path

import pyarrow
import pytest
import tomlkit
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from site_builder.config import open_project
from site_builder.read.loader import Loader
from site_builder.workers import Workers
from tests.read.examples import EXAMPLES, TABLES, bundle, file_of, rows
from tests.support import Site

pytestmark = pytest.mark.hypothesis

_SECONDS_TO_CALL_A_HANG = 120
_FILES_IN_A_BUILD = 60
AWKWARD = st.sampled_from(
    [
        *(None, True, 0, -1, 1, 2, 0.5, 1e-7, 1e-320, 9e11, 1e17, 1e308, 10**40, 10**400),
        *(float("nan"), float("inf"), "", " ", "0", "1e999", "nan", "-", "/", "_", "²", "٣"),
        *("\0", "\ud800", "x" * 3000, "1,5", "0001-01-01T00:00+09:00", "9999-12-31", "passed"),
        *([], {}, [None], [[]], [0, 0], {"": {}}),
    ]
)
VALUES = AWKWARD | st.floats() | st.integers() | st.text(max_size=8)
PIECES = st.binary(max_size=4) | st.sampled_from([bytes([byte]) for byte in b'"\n,;{[]}:-e0&*\t'])

YAML = [
    EXAMPLES[0]._replace(file="a.yaml", make=make, serialise=yaml.safe_dump_all)
    for make in (lambda _: list(bundle().values()), rows)
]


def _timings(_):
    return [{"implementation": k, "n": n, "time_us": n / 8} for k in "ab" for n in (64, 128)]


def _markdown(found):
    lines = [found[0], ["---"] * len(found[0]), *(one.values() for one in found)]
    return "## Times\n\n" + "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def _parquet(found):
    buffer = io.BytesIO()
    parquet.write_table(pyarrow.Table.from_pylist(found), buffer)
    return buffer.getvalue()


def _html(found):
    cells = (f"<tr><td>{'</td><td>'.join(map(str, one.values()))}</td></tr>\n" for one in found)
    titles = '<tr><th rowspan="2">impl<th rowspan="2">n<th>time<tr><th>(us)\n'
    return f"## Times\n\n<table>\n{titles}{''.join(cells)}</table>\n"


def _log(found):
    line = "Size {n}\n{implementation} | Time: {time_us:.1f} us\nCheck: PASSED\n"
    return "".join(line.format(**one) for one in found)


def _columns(found):
    lines = [found[0], *(one.values() for one in found)]
    return "".join(f"{'   '.join(map(str, line))}\n" for line in lines)


def _without_header(found):
    return "".join(f"{','.join(map(str, one.values()))}\n" for one in found)


_LINES = r"lines = ['^Size (?P<n>\d+)', '^(?P<impl>\w+) \| Time: (?P<time_us>[\d.]+)']"
# A log with no rule is refused with a proposal, which is worked out from the damaged text.
TEXTS = [
    EXAMPLES[0]._replace(file=file, make=_timings, serialise=serialise, rule=rule)
    for file, serialise, rule in (
        ("html.md", _html, ""),
        ("ruled.log", _log, _LINES),
        ("proposed.csv", _log, ""),
        ("columns.txt", _columns, 'table = "implementation n time_us"\nformat = "rows"'),
        ("bare.csv", _without_header, 'header = ["impl", "n", "time_us"]'),
    )
]
CONTAINERS = [
    EXAMPLES[0]._replace(file=file, make=_timings, serialise=serialise)
    for file, serialise in {"a.md": _markdown, "a.parquet": _parquet}.items()
]
_WHOLE = st.integers(-(2**63), 2**63 - 1) | st.integers(-2, 2000)
PARQUET_TYPES = [
    (pyarrow.int64(), _WHOLE),
    (pyarrow.uint64(), st.integers(0, 2**64 - 1)),
    (pyarrow.float32(), st.floats(width=32)),
    (pyarrow.float64(), st.floats()),
    (pyarrow.decimal128(12, 3), st.decimals(-1000, 1000, places=3)),
    (pyarrow.bool_(), st.booleans()),
    (pyarrow.binary(), st.binary(max_size=4)),
    (pyarrow.dictionary(pyarrow.int32(), pyarrow.string()), st.text(max_size=4)),
    (pyarrow.duration("us"), _WHOLE),
    (pyarrow.timestamp("us", "UTC"), _WHOLE),
    (pyarrow.date32(), st.integers(-(2**31), 2**31 - 1)),
    (pyarrow.list_(pyarrow.float64()), st.lists(st.none() | st.floats(), max_size=3)),
    (pyarrow.struct({"p50_us": pyarrow.float64()}), st.fixed_dictionaries({"p50_us": st.floats()})),
]
NESTED = EXAMPLES[0]._replace(
    file="nested.json", make=lambda _=None: {"gpu": "L4", "all": {"results": _timings(_)}}
)
THIRD = Path(__file__).parents[1] / "interface" / "version3"


def places(value):
    """Every container in `value`, with each of its keys."""
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


@contextmanager
def watched_for_a_hang():
    faulthandler.dump_traceback_later(_SECONDS_TO_CALL_A_HANG, exit=True, file=2)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


def survives(project, example, damage):
    """Each file is checked alone. Many then share a build, which costs far more than a check."""
    contents = []

    @given(data=st.data())
    def is_read_or_refused(data):
        contents.append(damage(example, data))
        file = example.add_to(project, contents[-1], f"alone/{example.file}")
        with watched_for_a_hang():
            loaded = Loader(open_project(project.folder / "site.toml"), [file]).load(Workers(1))
        errors = [d for d in loaded.diagnostics if d.level == "error"]
        assert loaded.runs or errors
        assert all(error.file == str(file) and error.remedy for error in errors), errors

    is_read_or_refused()
    for start in range(0, len(contents), _FILES_IN_A_BUILD):
        shutil.rmtree(project.folder / "content")
        for number, content in enumerate(contents[start : start + _FILES_IN_A_BUILD]):
            example.add_to(project, content, f"host-{number}/{example.file}")
        with watched_for_a_hang():
            builds(project)


def builds(project):
    outcome = project.run("--keep-going", "--format=json", "--jobs=1")
    errors = [d for d in outcome.json["diagnostics"] if d["level"] == "error"]
    assert all(error["file"].startswith("content") and error["remedy"] for error in errors), errors
    if outcome.status:
        assert errors
    else:
        runs = Site(project.output).runs
        assert runs and all(bool(run["value"]) == (run["status"] == "passed") for run in runs)


def with_changed_fields(example, data):
    value = example.make()
    for _ in range(data.draw(st.integers(1, 3))):
        found = [p for p in places(value) if example not in TABLES or isinstance(p[0], dict)]
        if not found:
            break
        container, key = found[data.draw(st.integers(0, len(found) - 1))]
        change = data.draw(st.sampled_from(["replace", "replace", "remove", "borrow"]))
        if change == "remove" and example not in TABLES:
            del container[key]
        elif change == "borrow":
            other, other_key = found[data.draw(st.integers(0, len(found) - 1))]
            container[key] = copy.deepcopy(other[other_key])
        else:
            container[key] = copy.deepcopy(data.draw(VALUES))
    return example.serialise(value).encode(errors="backslashreplace")


def with_changed_bytes(example, data):
    content = example.content()
    return damaged(content.encode() if isinstance(content, str) else content, data)


def damaged(content, data):
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(content)))
        end = start + data.draw(st.sampled_from([0, 1, 5, 50, len(content)]))
        content = content[:start] + data.draw(PIECES) + content[end:]
    return content


@pytest.mark.parametrize("example", [*EXAMPLES, NESTED], ids=file_of)
def test_changed_fields(project, example):
    survives(project, example, with_changed_fields)


@pytest.mark.parametrize("example", [*EXAMPLES, *YAML, *CONTAINERS, *TEXTS, NESTED], ids=file_of)
def test_changed_bytes(project, example):
    survives(project, example, with_changed_bytes)


def with_a_retyped_column(_, data):
    table = pyarrow.Table.from_pylist(_timings(_))
    kind, values = data.draw(st.sampled_from(PARQUET_TYPES))
    cells = data.draw(st.lists(st.none() | values, min_size=len(table), max_size=len(table)))
    title = data.draw(st.sampled_from([*table.column_names, "time", "date", "correct", "other"]))
    kept = table.select([name for name in table.column_names if name != title])
    buffer = io.BytesIO()
    parquet.write_table(kept.append_column(title, pyarrow.array(cells, kind)), buffer)
    return buffer.getvalue()


def test_changed_types_of_parquet_columns(project):
    survives(project, CONTAINERS[-1], with_a_retyped_column)


def test_changed_fields_of_a_built_site(project, tmp_path):
    """Its kernels lie in files beside its index, so each damaged site needs a build of its own."""
    site = tmp_path / "theirs"
    config = THIRD.with_name("version2") / "site.toml"
    assert project.run("--config", config, "-o", site).status == 0
    files = [site / "index.json", *sorted(site.glob("kernels/*.json"))]

    @given(file=st.sampled_from(files), data=st.data())
    def is_built_or_refused(file, data):
        whole = file.read_bytes()
        example = EXAMPLES[0]._replace(make=lambda: json.loads(whole), serialise=json.dumps)
        file.write_bytes(with_changed_fields(example, data))
        try:
            with watched_for_a_hang():
                outcome = project.run(files[0], "--format=json", "--jobs=1")
        finally:
            file.write_bytes(whole)
        errors = [d for d in outcome.json["diagnostics"] if d["level"] == "error"]
        assert bool(outcome.status) == bool(errors)
        assert all(error["file"] and error["remedy"] for error in errors), errors

    is_built_or_refused()


def answers(project, *words):
    """An exception would fail the test by itself."""
    with watched_for_a_hang():
        outcome = project.run(*words)
    assert outcome.out or outcome.err


def test_changed_decisions_and_aliases(project):
    config = tomllib.loads((THIRD / "site.toml").read_text("utf-8"))
    records = THIRD / "content" / "records"
    texts = st.sampled_from(["*", "[", "=", "n=", "r4", "2026-04-05", "scan"])

    @settings(max_examples=settings().max_examples // 4)
    @given(data=st.data())
    def is_used_or_refused(data):
        changed = copy.deepcopy(config)
        own = data.draw(st.sampled_from([*changed["decision"], changed["kernels"]]))
        key = data.draw(st.sampled_from([*own, "until", "up_to", "revision", "workload"]))
        own[key] = data.draw(texts | VALUES.filter(lambda value: value not in (None, [None])))
        project.write("site.toml", tomlkit.dumps(changed).encode(errors="backslashreplace"))
        answers(project, records)
        answers(project, "compare", records, "--from=r1", "--to=v2", "--format=markdown")

    is_used_or_refused()


def test_changed_inputs_of_pick(project):
    project.build("--config", THIRD / "site.toml")
    (table,) = project.output.glob("kernels/gemm-*.workloads.json")
    model = project.write("model.csv", "kernel,calls,n\ngemm,3,384\ngemm,1,64\nsum,1,\n")

    @given(file=st.sampled_from([model, table, project.output / "index.json"]), data=st.data())
    def is_answered_or_refused(file, data):
        whole = file.read_bytes()
        example = EXAMPLES[0]._replace(make=lambda: json.loads(whole), serialise=json.dumps)
        changed = damaged(whole, data) if file == model else with_changed_fields(example, data)
        file.write_bytes(changed)
        try:
            form = data.draw(st.sampled_from(["text", "json", "csv", "csv --totals"]))
            answers(project, "pick", "--workloads=model.csv", "--format", *form.split())
        finally:
            file.write_bytes(whole)
        answers(project, "pick", "gemm", f"n={data.draw(VALUES)}")

    is_answered_or_refused()


def test_changed_inputs_of_show(project):
    shutil.copytree(THIRD.with_name("version4"), project.folder, dirs_exist_ok=True)
    files = sorted(path for path in project.records.rglob("*.*") if path.is_file())
    readme = b"# Ours\n\n<!-- site-build -->\n<!-- /site-build -->\n"
    choices = {
        "--kernel": st.sampled_from(["gemm", "scan", "sum", "s"]),
        "--by": st.sampled_from(["workload", "revision"]),
        "--as": st.sampled_from(["time", "rate", "speedup", "peak"]),
        "--format": st.sampled_from(["text", "markdown", "csv", "json"]),
    }
    extras = {
        "--where": (st.just(64) | VALUES).map("n={}".format),
        "--update": st.just("README.md"),
    }

    @given(file=st.sampled_from(files), data=st.data())
    def is_shown_or_refused(file, data):
        options = data.draw(st.fixed_dictionaries(choices, optional=extras))
        whole = file.read_bytes()
        # A draw may end the example, so none comes between damaging the file and mending it.
        project.write("README.md", damaged(readme, data) if data.draw(st.booleans()) else readme)
        file.write_bytes(damaged(whole, data))
        try:
            answers(project, "show", "--keep-going", *(f"{k}={v}" for k, v in options.items()))
        finally:
            file.write_bytes(whole)

    is_shown_or_refused()


def test_json_with_no_record_is_refused_under_a_rule_for_a_table(project):
    project.write("site.toml", '[[source]]\nmatch = "*"\ntable = "n time_us"\nformat = "rows"')
    project.record("columns.txt", '"{implementation n time_us\n')
    project.record("other.txt", '{"implementation n time_us\n')
    assert len(project.errors()) == 2
