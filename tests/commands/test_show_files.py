"""What `site-build show` writes: a README's table, and a figure."""

import struct
from xml.etree import ElementTree

import pytest

from tests.support import row

START, END = "<!-- site-build -->", "<!-- /site-build -->"


@pytest.fixture
def project(project):
    project.rows(row("a"), row("b", 2))
    return project


@pytest.mark.parametrize(
    ("encoding", "mark", "line_end"),
    [
        ("utf-8", "", "\n"),
        ("utf-8", "\ufeff", "\r\n"),
        ("utf-16-be", "\ufeff", "\r\n"),
        ("utf-16-le", "\ufeff", "\n"),
        ("cp1252", "", "\r"),
    ],
)
def test_update_changes_no_byte_outside_its_markers(project, encoding, mark, line_end):
    before = f"{mark}# Café \x0c\r\n\n```\n{START}\n{END}\n```\n{START}{line_end}"
    after = f"{END}  \r\nNo end of line, é"
    readme = project.write("README.md", f"{before}old{line_end}{after}".encode(encoding))
    readme.chmod(0o640)
    assert "Updated README.md." in project.run("show", "--update=README.md").err
    text = readme.read_bytes().decode(encoding)
    assert text.startswith(before) and text.endswith(after)
    block = text.removeprefix(before).removesuffix(after).split(line_end)
    assert "| a | **100 µs** | fastest |" in block and "old" not in block
    assert readme.stat().st_mode & 0o777 == 0o640
    assert "README.md is up to date." in project.run("show", "--update=README.md").err


def test_an_ascii_file_becomes_utf_8_and_another_gets_references(project):
    project.rows(row("核"))
    for start, name in ((b"plain\n", "核".encode()), (b"caf\xe9\n", b"&#26680;")):
        readme = project.write("README.md", start + f"{START}\n{END}\n".encode())
        project.run("show", "--update=README.md")
        assert readme.read_bytes().startswith(start) and name in readme.read_bytes()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "is not a file"),
        ("# Title\n", "has no markers"),
        (f"{START}\n", "has 1 (line 1)"),
        (f"{END}\n{START}\n", "has 2 (line 1, 2)"),
        (f"{START}\n{END}\n" * 2, "has 4 (line 1, 2, 3, 4)"),
    ],
)
def test_without_one_pair_of_markers_it_says_what_to_add(project, content, message):
    readme = content and project.write("README.md", content)
    outcome = project.run("show", "--update=README.md", "--chart=a.svg")
    assert outcome.status == 1 and message in outcome.err
    assert f"    {START}\n    {END}\n" in outcome.err
    assert not (project.folder / "a.svg").exists()
    assert not readme or readme.read_text() == content


def drawn(project, *words):
    """The picture's texts, and its points."""
    outcome = project.run("show", "--chart=docs/my figure.svg", *words)
    assert outcome.status == 0, outcome.err
    picture = ElementTree.parse(project.folder / "docs/my figure.svg")
    assert not picture.findall(".//{*}script")
    texts = [" ".join(text.itertext()) for text in picture.findall(".//{*}text")]
    points = picture.findall(".//{*}path[@aria-roledescription='point']")
    places = [point.get("transform").removeprefix("translate(")[:-1].split(",") for point in points]
    return texts, [(float(x), float(y)) for x, y in places]


def test_a_worklogs_figure_is_legible_and_goes_into_the_readme(project):
    subjects = ["</text><script>'\"\uffff", "Tile", "Pack"]
    project.rows(
        *(
            row("ours", scale, revision=f"r{n}", subject=subjects[n], parameters={"n": size})
            | {"observed_at": f"2026-01-0{n + 1}T00:00:00Z", "correct": (n, size) != (2, 1)}
            for n, scale in enumerate([300, 2, 1])
            for size in (1, 2)
        )
    )
    readme = project.write("README.md", f"{START}\n{END}\n")
    texts, (naive, tiled, packed) = drawn(project, "--by=revision", "--update=README.md")
    assert packed[0] + 30 < tiled[0] < naive[0]
    assert "100 µs · 2.0× faster · wrong at n=1" in texts
    assert any(text.startswith("r0 · </text><script>'\"") for text in texts)
    assert "median latency](docs/my%20figure.svg)" in readme.read_text("utf-8")


def test_a_sweeps_figure_has_a_key_and_tells_of_failures(project):
    scales = {"naive": 300, "tiled": 2, "packed": 1}
    rows = [row(k, s * n, parameters={"n": n}) for k, s in scales.items() for n in (1, 2, 4)]
    project.rows(*rows[:-1], row("packed", status="timeout", parameters={"n": 4}))
    texts, points = drawn(project)
    assert {"naive", "tiled", "packed", "Time (ms), log scale"} <= {*texts}
    assert any("packed failed at n = 4 (timeout)" in text for text in texts)
    first, second, _ = sorted((y for x, y in points if x == points[0][0]), reverse=True)
    assert len(points) == 8 and first - second > 15


def test_a_png_is_fine_enough_to_print(project):
    assert project.run("show", "--chart=a.PNG").status == 0
    picture = (project.folder / "a.PNG").read_bytes()
    assert picture.startswith(b"\x89PNG") and struct.unpack(">I", picture[16:20])[0] > 1500
    assert project.run("show", "--chart=a.pdf").status == 2


def test_a_chart_of_two_machines_is_refused_with_the_options_that_choose_one(project):
    project.rows(row(), row(hardware="NVIDIA H100"))
    outcome = project.run("show", "--chart=a.svg")
    assert outcome.status == 1 and "a chart is of one table" in outcome.err
    choice = outcome.err.splitlines()[-1].partition("  (")[0].replace('"', "").split()
    assert project.run("show", *choice).out.count("softmax on ") == 1
