"""Markdown, templates and static files of the publisher's own."""

import pytest

from tests.crawl import crawl_folder
from tests.support import row


@pytest.fixture(autouse=True)
def some_runs(project):
    project.rows(row(), row("b", 2))


def test_markdown_becomes_an_introduction_pages_and_notes(project):
    project.write("content/index.md", "# Our lab\n\nSee [the rig](rig.md#power).")
    project.write("content/rig.md", "# The rig\n\n## Power\n\n![It](../static/rig.png)")
    project.write("static/rig.png", b"picture")
    project.write("content/kernels/softmax.md", "Rows *must* fit. [Why](../rig.md)")
    site = project.build("--strict")
    assert "<h1>Our lab</h1>" in site.page("index.html").html
    assert "<h1>The rig</h1>" in site.page("pages/rig.html").html
    assert "Rows <em>must</em> fit." in site.page().html
    assert crawl_folder(site.folder)[1] == []


def test_markdown_holds_no_markup_and_loads_nothing_from_elsewhere(project):
    text = "<script>x</script> [a](javascript:x) ![b](https://example.org/b.png)"
    project.write("content/index.md", text)
    page = project.build().page("index.html")
    assert "<script>x</script>" in page.text and "javascript:x" not in page.values("href")
    assert "https://example.org/b.png" in set(page.values("href")) - set(page.values("src"))


@pytest.mark.parametrize("command", ["build", "check"])
def test_a_note_on_no_kernel_is_reported(project, command):
    project.write("content/kernels/sofmax.md", "A slip.")
    outcome = project.run(command, "--strict")
    assert outcome.status == 1 and "sofmax.md: this note matches no kernel" in outcome.err


def test_a_template_can_extend_the_one_it_replaces(project):
    footer = "{% block footer %}{% set lab = {'name': '<Ours>'} %}{{ lab.name }}{% endblock %}"
    project.write("templates/base.html", '{% extends "default/base.html" %}' + footer)
    project.write("static/custom.css", "h1 { color: teal }")
    page = project.build().page()
    assert "<Ours>" in page.text and "a is 2.0× faster" in page.text
    assert any("static/custom." in url for url in page.values("href"))


@pytest.mark.parametrize("fault", ["{{ nothing }}", "{% if %}", "{% include 'absent.html' %}"])
def test_a_broken_template_is_refused_at_its_line(project, fault):
    project.write("templates/kernel.html", f"\n  {fault}")
    outcome = project.run()
    assert outcome.status == 1 and "templates/kernel.html:2: the template failed" in outcome.err
