"""Builds a table as a publisher does, and boils its site down to who ranks where."""

NAMED = "kernel,implementation"


def standings(site):
    """By workload, each implementation with its value or how it failed, the best first.

    A name in brackets is shown and not ranked.
    """
    return {
        cohort["workload"]["label"] or "": [
            (
                f"[{run['implementation']}]" if run["unranked"] else run["implementation"],
                run["value"] or run["status"],
            )
            for run in cohort["runs"]
            if run["current"]
        ]
        for cohort in site.cohorts
    }


def built(project, table, rule="", name="gemm.csv"):
    project.record(name, table)
    if rule:
        project.write("site.toml", f'[[source]]\nmatch = "{name}"\n{rule}')
    return project.build("--strict")


def pasted(project, table, answer=None, name="gemm.csv"):
    """The site after the one diagnostic's rule is pasted, with `answer` for any question in it."""
    project.record(name, table)
    return after_pasting(project, answer)


def after_pasting(project, answer=None, *paths):
    rule = project.error(*paths, "--strict")["rule"]
    assert ('"?"' in rule) == bool(answer), rule
    if answer:
        project.write("site.toml", rule)
        assert project.errors(*paths), "a question that is left open must not build"
    project.write("site.toml", rule.replace('"?"', f'"{answer}"'))
    return project.build(*paths, "--strict")
