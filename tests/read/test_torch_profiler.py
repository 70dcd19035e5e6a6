import pytest

BIG, SMALL, UNKNOWN = "AMD Instinct MI325X", "AMD Radeon Graphics", "Unknown hardware"
ROCTRACER = {"roctracer_version": 4.1}


def trace(listed, used, **fields):
    """`listed` has the devices' names, and `used` the number that each launch gives."""
    return fields | {
        "deviceProperties": [{"id": number, "name": name} for number, name in enumerate(listed)],
        "traceEvents": [
            {"cat": "kernel", "name": "scan", "dur": 2.5 + number, "args": {"device": number}}
            for number in used
        ],
    }


def hardware(site):
    return sorted(model["name"] for model in site.index["hardware"])


@pytest.mark.parametrize(
    ("listed", "used", "fields", "expected"),
    [
        ([BIG], [4], ROCTRACER, [BIG]),
        ([BIG], [4], {}, [BIG]),
        ([BIG] * 2, [1, 2], ROCTRACER, [BIG]),
        ([BIG, SMALL], [1], {}, [SMALL]),
        ([BIG, SMALL], [0, 1], ROCTRACER, [BIG, SMALL]),
        # With one CPU before it, number 1 is the first card and not the second.
        ([BIG, SMALL], [1], ROCTRACER, [UNKNOWN]),
        ([BIG, SMALL], [1, 2], {}, [UNKNOWN]),
        ([], [0], {}, [UNKNOWN]),
    ],
)
def test_a_device_is_named_only_if_the_trace_settles_it(project, listed, used, fields, expected):
    project.record("trace.json", trace(listed, used, **fields))
    site = project.build()
    assert hardware(site) == expected
    assert len(site.cohorts) == len(used)


@pytest.mark.parametrize("name", ["", " "])
def test_a_rule_names_a_device_that_has_no_name(project, name):
    project.record("trace.json", trace([name], [0]))
    assert hardware(project.build()) == [UNKNOWN]
    project.write("site.toml", f'[[source]]\nmatch = "trace.json"\nhardware = "{BIG}"')
    assert hardware(project.build("--strict")) == [BIG]


def test_each_version_of_hip_is_a_host(project):
    project.record("old.json", trace([BIG], [0], hip_runtime_version=60342131))
    project.record("new.json", trace([BIG], [0], hip_runtime_version=70125424))
    site = project.build()
    assert [len(cohort["runs"]) for cohort in site.cohorts] == [1, 1]
    assert "HIP 6.3.42131" in site.page().text
    assert "HIP 7.1.25424" in site.page().text
