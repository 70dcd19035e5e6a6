"""`compare --run` judges as `compare` does when it is given the same reruns as files."""

from tests.laws.test_worse_never_passes import WORSE, Gate
from tests.laws.worlds import World, seeds
from tests.machines import git
from tests.support import Project

RERUNS = 3
# Each turn hands in the next of the files that its copy of the code holds.
BENCHMARK = 'next=$(ls reruns/* | head -n 1) && mv "$next" {results}/out.jsonl'


def judged(report):
    return report["passed"], sorted(
        (r["kernel"], r["workload"], r["implementation"], r["verdict"], r["change"] or 0)
        for r in report["results"]
    )


@seeds(share=0.4)
def test_it_gives_the_verdicts_of_the_files_that_were_written(tmp_path, seed, monkeypatch):
    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)
    gate = Gate(Project(tmp_path / "files"), seed)
    old = gate.sittings("old", range(RERUNS))
    new = gate.sittings("new", range(20, 20 + RERUNS), slowdown=3)
    worsen = list(WORSE.values())[seed % len(WORSE)]
    new = [worsen(fact, gate.dice) if gate.is_target(fact) else fact for fact in new]
    new = list(filter(None, new))

    repository = Project(tmp_path / "code")
    git(repository.folder, "init", "-q", "-b", "main")
    for facts in (old, new):
        git(repository.folder, "rm", "-rq", "--ignore-unmatch", "reruns")
        World(facts, "nightly", stamps_each_row=False).write(repository, "reruns")
        repository.write("site.toml", "")
        git(repository.folder, "add", ".")
        git(repository.folder, "commit", "-qm", "Edit")
    words = "--from=HEAD~1", "--to=HEAD", f"--run={BENCHMARK}", f"--sittings={RERUNS}"
    report = repository.run("compare", *words, *gate.options, "--format=json").json
    assert not report["passed"]
    assert judged(report) == judged(gate.report(new, old))
