"""How comparisons, doubts and devices are worded. static/words.js is its twin, for scripts.

A `gain` is how many times better something is than what it is compared with: 2 is twice as fast,
or half the memory, and 0.5 is the reverse. The analysis says what is a tie; this only words it.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

from site_builder.model import Hardware, Machine, Metric
from site_builder.model.peaks import listed_name, listed_variants
from site_builder.model.setting import UNNAMED_HARNESS
from site_builder.units import counted, factor_of, figure

LEVEL = "level"
TOO_NOISY = "too noisy to tell"
# Of a result with a serious warning, and of a lead that rests on one.
IN_DOUBT = "may be invalid"
# Of a change that is not `confirmed`.
UNCONFIRMED = "too few reruns to be sure"
# Of a metric whose role is `setup`, such as the time to capture a graph.
SETUP_COST = "one-time cost"
PAID_ONCE = "paid once, not on each call"

# An interval describes one rerun. A smaller lead than this may not survive another.
CLOSE = 1.02

# A few words for each warning that can bear on a choice, where its sentence would not fit.
WARNING_TAGS = {
    "above-peak": "past the device's peak",
    "artifacts-changed": "its binaries changed",
    "collapse": "too good to trust",
    "drift": "drifted while timed",
    "example": "made-up figures",
    "flagged": "flagged by its source",
    "incomplete-pairs": "some rounds were lost",
    "intermittent": "wrong on and off",
    "mixed-software": "timed with different software",
    "noisy": "noisy",
    "summary-mismatch": "its report disagrees with its rounds",
    "suspect-workload": "inputs may have differed",
    "unknown-precision": "precision not recorded",
    "unrepeatable": "not in every rerun",
    "wrong-elsewhere": "wrong on another workload",
}

_TIME = Metric()


def gain_of(ratio: float, metric: Metric) -> float:
    """Of a figure that is `ratio` times another."""
    return 1 / ratio if metric.better == "lower" else ratio


def times(ratio: float) -> str:
    """`1.22×`, `4.1×`, `29×`. Under 1 it is for axes: in a sentence, use `compared`."""
    return f"{_digits(ratio)}×"


def _digits(ratio: float) -> str:
    # Most are well inside these, and a large site words hundreds of thousands.
    if 0.1 <= ratio < 1.99:
        return f"{ratio:.2f}"
    if 2 <= ratio < 9.9:
        return f"{ratio:.1f}"
    if math.isinf(ratio):
        return "∞"
    if ratio < 0.1:
        return figure(ratio, 2)
    decimals = 2 if round(ratio, 2) < 2 else 1 if round(ratio, 1) < 10 else 0
    return f"{ratio:,.{decimals}f}"


def ratio_span(low: float, high: float) -> str:
    """A ratio's interval, with the decimals needed to show on which side of 1 it lies."""
    closest = min(abs(low - 1), abs(high - 1))
    decimals = 2 if closest == 0 or closest >= 0.005 else 3 if closest >= 0.0005 else 4
    ends = (f"{end:.{decimals}f}" if 0.1 <= end < 10 else _digits(end) for end in (low, high))
    return "–".join(ends)


def compared(gain: float, metric: Metric = _TIME, *, tie: bool = False) -> str:
    """`4.1× slower`, `33% more memory`, `level` or `too noisy to tell`."""
    if tie:
        return LEVEL if factor_of(gain) < CLOSE else TOO_NOISY
    if not metric.is_speed:
        return _between(gain, gain, metric)
    size = _digits(factor_of(gain))
    return LEVEL if size == "1.00" else f"{size}× {'faster' if gain > 1 else 'slower'}"


def compared_range(gains: Sequence[float], metric: Metric = _TIME) -> str:
    """`1.20–1.80× faster`, of gains that all lie on one side of 1."""
    return _between(min(gains, key=factor_of), max(gains, key=factor_of), metric)


def _between(least: float, most: float, metric: Metric) -> str:
    high, sign = _digits(factor_of(most)), "×"
    if high == "1.00":
        return LEVEL
    low = high if least == most else _digits(factor_of(least))
    if not metric.is_speed and factor_of(most) < 2:
        low, high = (f"{abs(1 / gain - 1) * 100:.0f}" for gain in (least, most))
        sign = "%"
    size = high if low == high else f"{low}–{high}"
    return f"{size}{sign} {comparative(metric, better=most > 1)}"


def comparative(metric: Metric = _TIME, *, better: bool = True) -> str:
    """`faster`, `slower`, `less memory` or `more memory`."""
    if metric.is_speed:
        return "faster" if better else "slower"
    return f"{'less' if better else 'more'} {metric.name}"


def against(gain: float, rival: str, metric: Metric = _TIME, *, tie: bool = False) -> str:
    """`4.1× faster than eager`, `level with eager` or `too noisy to tell from eager`."""
    text = compared(gain, metric, tie=tie)
    link = {LEVEL: "with", TOO_NOISY: "from"}.get(text, "than")
    return f"{text} {link} {rival}"


def claim(
    name: str, gain: float, rival: str = "", metric: Metric = _TIME, *, tie: bool = False
) -> str:
    """`Triton is 4.1× faster than eager`, or `Triton uses 33% more memory`."""
    text = compared(gain, metric, tie=tie)
    verb = "is" if metric.is_speed or text in (LEVEL, TOO_NOISY) else "uses"
    return f"{name} {verb} {against(gain, rival, metric, tie=tie) if rival else text}"


def off_the_best(behind: float) -> str:
    """`7% off the best`, or `4.1× off the best`. `behind` is 1 for the best itself."""
    if behind >= 2:
        return f"{times(behind)} off the best"
    percent = f"{(behind - 1) * 100:.0f}"
    return "level with the best" if percent == "0" else f"{percent}% off the best"


def superlative(metric: Metric = _TIME) -> str:
    """`fastest`, or `least memory`."""
    return "fastest" if metric.is_speed else f"least {metric.name}"


def is_best(metric: Metric = _TIME) -> str:
    """`is fastest`, or `uses the least memory`."""
    return f"{'is' if metric.is_speed else 'uses the'} {superlative(metric)}"


def only_timed(name: str, metric: Metric = _TIME) -> str:
    return f"Only {name} was {'timed' if metric.is_speed else 'measured'} here"


def in_doubt(count: int, noun: str = "result") -> str:
    """`2 results may be invalid`."""
    return f"{counted(count, noun)} {IN_DOUBT}"


def harness_name(protocol_name: str) -> str:
    return "benchmark tool not recorded" if protocol_name == UNNAMED_HARNESS else protocol_name


@lru_cache(maxsize=1024)
def device_name(model: Hardware) -> str:
    """`H100 PCIe`, or `H100, variant not recorded`."""
    name = model.name.removeprefix("NVIDIA ")
    is_vague = not listed_name(model) and len(listed_variants(model)) > 1
    return f"{name}, variant not recorded" if is_vague else name


def machine_name(machine: Machine) -> str:
    """`H100 PCIe (lab-1)`, less whichever part tells nothing."""
    if not machine.hardware.known:
        return machine.label
    device = device_name(machine.hardware)
    return device if machine.label == machine.hardware.name else f"{device} ({machine.label})"
