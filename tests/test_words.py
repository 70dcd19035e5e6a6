"""A ratio is worded one way, in Python and in the pages' scripts."""

import json
import random
import re
import subprocess
from importlib.resources import files
from pathlib import Path

import msgspec
import pytest

from site_builder import units, words
from site_builder.model import Metric

NODE = files("playwright") / "driver" / "node"
SCRIPT = Path(__file__).parent.parent / "static" / "words.js"
TIME, MEMORY = Metric(), Metric("memory", unit="MB")
RATE = Metric("throughput", unit="GB/s", better="higher")
TIE = {"tie": True}

CASES = [
    (words.compared, (0.24, TIME), "4.2× slower"),
    (words.compared, (1.22, RATE), "1.22× faster"),
    (words.compared, (1.999, TIME), "2.0× faster"),
    (words.compared, (9.99, TIME), "10× faster"),
    (words.compared, (1 / 1234.5, TIME), "1,234× slower"),
    (words.compared, (0.75, MEMORY), "33% more memory"),
    (words.compared, (4 / 3, MEMORY), "25% less memory"),
    (words.compared, (4.1, MEMORY), "4.1× less memory"),
    (words.compared, (1.004, TIME), "level"),
    (words.compared, (1.01, TIME, TIE), "level"),
    (words.compared, (8.53, TIME, TIE), "too noisy to tell"),
    (words.compared_range, ([1.8, 1.2], TIME), "1.20–1.80× faster"),
    (words.compared_range, ([0.5, 0.8], MEMORY), "1.25–2.0× more memory"),
    (words.against, (1, "eager"), "level with eager"),
    (words.claim, ("liger", 4.1), "liger is 4.1× faster"),
    (words.claim, ("a", 0.75, "b", MEMORY), "a uses 33% more memory than b"),
    (words.claim, ("a", 3, "b", MEMORY, TIE), "a is too noisy to tell from b"),
    (words.off_the_best, (1.07,), "7% off the best"),
    (words.off_the_best, (4.1,), "4.1× off the best"),
    (words.off_the_best, (1.001,), "level with the best"),
    (words.is_best, (TIME,), "is fastest"),
    (words.is_best, (MEMORY,), "uses the least memory"),
    (words.only_timed, ("a",), "Only a was timed here"),
    (words.in_doubt, (1,), "1 result may be invalid"),
    (words.ratio_span, (1.002, 1.31), "1.002–1.310"),
    (units.amount, (12_250, "ns"), "12.2 µs"),
    (units.counted, (1200, "history", "histories"), "1,200 histories"),
    (units.listed, (list("abcdef"),), "a, b, c and 3 more"),
]


def in_python(function, arguments):
    if isinstance(arguments[-1], dict):
        return function(*arguments[:-1], **arguments[-1])
    return function(*arguments)


def in_script(calls):
    named = [
        (re.sub("_(.)", lambda match: match[1].upper(), function.__name__), arguments)
        for function, arguments in calls
    ]
    program = f"""const siteBuild = {{}};
    {SCRIPT.read_text()}
    const calls = {msgspec.json.encode(named).decode()};
    console.log(JSON.stringify(calls.map(([name, given]) => siteBuild.words[name](...given))));"""
    done = subprocess.run([NODE], input=program.encode(), capture_output=True, check=True)
    return json.loads(done.stdout)


@pytest.mark.parametrize(("function", "arguments", "text"), CASES)
def test_wording(function, arguments, text):
    assert in_python(function, arguments) == text


def test_the_script_says_the_same():
    chance = random.Random(0)
    # Sixteenths lie exactly between two roundings, where the languages' habits differ.
    ratios = [n / 16 for n in range(1, 200)] + [10 ** chance.gauss(0, 1) for _ in range(300)]
    calls = [(function, arguments) for function, arguments, _ in CASES]
    for ratio in ratios:
        calls += [(words.claim, ("a", ratio, "b", metric)) for metric in (TIME, RATE, MEMORY)]
        calls += [
            (words.times, (ratio,)),
            (words.ratio_span, (ratio, ratio * 1.003)),
            (words.off_the_best, (1 + ratio,)),
            (units.amount, (ratio**3 * 1000, "ns")),
        ]
    assert in_script(calls) == [in_python(*call) for call in calls]
