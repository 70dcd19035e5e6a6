"""How public suites name their problems, so that one problem is one kernel in any format."""

import re
from functools import lru_cache

from site_builder.identity import slug
from site_builder.model import Kernel, Measurement, Metric, Protocol, facts
from site_builder.privacy import public_name
from site_builder.read.fields import Count, NonNegative, OpenModel, Positive
from site_builder.units import half_last_digit, scaled

KERNELBENCH = "KernelBench"
# The format of baseline timings, which evaluations are joined to.
KERNELBENCH_TIMINGS = "kernelbench"
EAGER = "PyTorch eager"

MEAN_LATENCY = Metric(statistic="mean")
KERNELBENCH_DIGITS = 3
_KERNELBENCH_URL = "https://github.com/ScalingIntelligence/KernelBench"
_PRECISIONS = {
    "float32": "fp32",
    "float": "fp32",
    "float16": "fp16",
    "half": "fp16",
    "bfloat16": "bf16",
}


class KernelBenchTiming(OpenModel):
    """Milliseconds, to three significant digits."""

    mean: Positive
    std: NonNegative | None = None
    min: Positive | None = None
    max: Positive | None = None
    num_trials: Count | None = None
    hardware: str | None = None

    def measurement(self) -> Measurement:
        mean = scaled(self.mean, 1e6)
        return Measurement(
            mean,
            self.num_trials,
            mean,
            self.std and scaled(self.std, 1e6),
            self.min and scaled(self.min, 1e6),
            self.max and scaled(self.max, 1e6),
            rounding=half_last_digit(mean or 1, KERNELBENCH_DIGITS),
        )


def kernelbench_protocol(timer: str | None, precision: str | None) -> Protocol:
    """Neither is in a result file. Upstream's default timer is `cuda_event`."""
    if not timer or re.fullmatch(r"(?i)(?:cuda|device)[ _-]?events?", timer):
        timer = "device events"
    precision = (precision or "").strip().lower().removeprefix("torch.")
    settings = facts({"precision": _PRECISIONS.get(precision, precision)})
    return Protocol(KERNELBENCH, timer, settings, url=_KERNELBENCH_URL)


@lru_cache(maxsize=16384)
def kernelbench_kernel(level: int, problem: str) -> Kernel:
    """`problem` is a file name such as `24_LogSoftmax.py`, or only its number."""
    stem = problem.removesuffix(".py")
    key, group = f"level{level}/{stem}", f"level {level}"
    number, _, words = stem.partition("_")
    if not number.isdecimal():
        return Kernel(KERNELBENCH, key, stem or key, group, group=group)
    name = (
        " ".join(public_name(words).replace("_", " ").split()) or f"Level {level} problem {number}"
    )
    return Kernel(KERNELBENCH, key, name, f"{group}, problem {number}", group=group)


def kernelbench_numbers(kernel: Kernel) -> dict[str, str]:
    """The `level` and `problem` of a kernel that `kernelbench_kernel` made."""
    found = re.match(r"level(?P<level>[0-9]+)/(?P<problem>[0-9]+)", kernel.key)
    return found.groupdict() if found else {}


def kernelbench_mode(mode: str) -> str | None:
    """The implementation for a timing file's name or a record's mode, if it is a standard one."""
    match = re.fullmatch(
        r"(?:baseline_time_)?(?:(?:torch|torch[-_]eager|eager)"
        r"|torch[-_]compile(?:[-_]([a-z0-9]+)(?:[-_]([\w-]+))?)?)",
        mode.lower(),
    )
    if not match:
        return None
    if "compile" not in match[0]:
        return EAGER
    options = [option for option in match.groups() if option and option != "default"]
    return f"torch.compile ({', '.join(options)})" if options else "torch.compile"


def flashinfer_kernel(definition: str) -> Kernel:
    # KernelIndex knows a definition only by this slug.
    return Kernel("FlashInfer-Bench", slug(public_name(definition)) or definition, definition)
