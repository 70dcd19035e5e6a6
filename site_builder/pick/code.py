"""The way from a pick to its code, from the runs that the pick rests on."""

from typing import NamedTuple

from msgspec import Struct

from site_builder.published.kernel import CodeData


class Code(NamedTuple):
    revision: str | None
    subject: str | None
    command: str | None
    source_file: str | None
    source_url: str | None
    # Of its page on the site.
    url: str | None


class _Run(Struct, gc=False):
    implementation: str
    current: bool
    revision: str | None = None
    subject: str | None = None
    command: str | None = None
    source_file: str | None = None
    source_url: str | None = None
    code: CodeData | None = None

    def as_code(self, root: str) -> Code:
        url = root + self.code.url if self.code else None
        return Code(
            self.revision, self.subject, self.command, self.source_file, self.source_url, url
        )


class _Environment(Struct, gc=False):
    id: str


class _Cohort(Struct, gc=False):
    id: str
    environment: _Environment
    runs: list[_Run]


class KernelCode(Struct, gc=False):
    """As little of `kernels/ID.json` as this needs, since its samples may be megabytes."""

    cohorts: list[_Cohort]

    def of(self, name: str, environment: str, near: set[str], root: str) -> Code | None:
        """Only what all the runs agree on: one size's command is not another's.

        Where `workload_detail` kept no run of the cohorts that are `near`, the machine's do.
        """
        on_machine = [cohort for cohort in self.cohorts if cohort.environment.id == environment]
        cohorts = [cohort for cohort in on_machine if cohort.id in near] or on_machine
        runs = [r for c in cohorts for r in c.runs if r.current and r.implementation == name]
        fields = zip(*(run.as_code(root) for run in runs), strict=True)
        agreed = [values[0] if len(set(values)) == 1 else None for values in fields]
        return Code(*agreed) if any(agreed) else None
