"""Sites built from the real data in ../shared, each at most once in a process."""

import pytest

from tests.support import Project

EVERYTHING = """\
ignore = ["SOURCES.tsv", "luisa-paired"]

[[source]]
match = "triton/*.csv"
kernel = "softmax"
unit = "GB/s"
parameters = ["N"]

[[source]]
match = "musa-s4000-*.json"
host = "musa"
"""
_KERNELBENCH = ("data/kernelbench-2025-12", "data/kernelbench-2025-03")
_CATALOG = "data/kernelindex-catalog.jsonl.zst"


def _site(*paths, config=""):
    @pytest.fixture(scope="session")
    def build(shared, tmp_path_factory):
        project = Project(tmp_path_factory.mktemp("real"))
        project.write("site.toml", config)
        return project.build(*(shared / path for path in paths))

    return build


samples_site = _site("samples")
december_site = _site(_KERNELBENCH[0])
march_site = _site(_KERNELBENCH[1])
kernelbench_site = _site(*_KERNELBENCH)
catalog_site = _site(_CATALOG)
everything_site = _site("samples", "corpus", *_KERNELBENCH, _CATALOG, config=EVERYTHING)
