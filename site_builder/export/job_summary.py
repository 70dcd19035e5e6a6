"""What GitHub asks of the Markdown in a job summary."""

import re

# GitHub drops a step's whole summary if it is over 1 MiB.
SUMMARY_BYTES = 900_000
# It refuses a comment of over 65,536.
COMMENT_CHARACTERS = 60_000


def literal(text: str) -> str:
    """Escapes whatever Markdown, HTML or GitHub's links and mentions would act on."""
    marks = r"[\\`*_\[\]<>|&~#@!$]|:(?=\S)|(?<=www)\.|^[-+]"
    return re.sub(r"^(\d+)([.)])(?!\d)", r"\1\\\2", re.sub(marks, r"\\\g<0>", text.strip()))
