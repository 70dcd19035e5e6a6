"""What only a log gives away: accounts, IP addresses, and secrets of no known shape."""

import re

from site_builder.privacy.secrets import hidden

_VALUE = r"(?P<value>(?!\[hidden])[^\s\"'&,;<]+)"
_WITH_A_DIGIT = r"(?=[^\s\"'&,;<]{0,40}\d)"
_OPTIONS = r"[^;|&]{0,80}?"
_LOGIN = r"[\w.+-]{1,64}+@(?!self\.)"
_BYTE = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
_HEX = "[0-9a-fA-F]{1,4}"
# Letters with a digit among them. A mangled C++ name and a hexadecimal literal are code.
_MIXED = r"(?<![A-Za-z0-9])(?!_?Z[NLZS\d]|0x)(?=[A-Za-z]{0,99}\d)(?=\d{0,99}[A-Za-z])[A-Za-z0-9]"

# In each, the group `value` is hidden.
_OF_ACCOUNTS = [
    re.compile(pattern)
    for pattern in (
        # Passwords, which may be short or all digits.
        rf"(?i:pass(?:w(?:or)?d|phrase))(?: is)?[\s\"':=<>]{{1,5}}+"
        rf"{_WITH_A_DIGIT}(?![(\[]){_VALUE}",
        rf"(?:mysql{_OPTIONS} -p|(?:sshpass|docker login){_OPTIONS} -p ?|Bearer ){_VALUE}",
        r"(?<!\S)(?:-u|--user)[ =](?P<value>[^\s:]{1,99}:\S+)",
        # Accounts, in ssh commands, prompts and the environment.
        rf"(?<![\w.+\]-])(?P<value>{_LOGIN}[\w.-]++)(?=:[/~…]|: Permission| \S{{1,40}}][$#])",
        rf"\b(?:ssh|scp|rsync){_OPTIONS} (?P<value>{_LOGIN}[\w.-]+)",
        r"(?<!http)(?<!https)://(?P<value>\[hidden]@[\w-]+\.[^\s\"']+)",
        rf"(?<![A-Z])(?:USER|USERNAME|LOGNAME)(?:=|[\"']: ?[\"'])(?!root\b|[01]\b){_VALUE}",
        r"\b[ug]id=[1-9]\d*\((?P<value>[^\s)]+)",
    )
]
_OTHERS = [
    re.compile(pattern)
    for pattern in (
        # IP addresses. After == comes a package's version.
        rf"(?<![\w.])(?<!==)(?P<value>{_BYTE}(?:\.{_BYTE}){{3}})(?!\w|\.\d)",
        rf"(?<![\w:])(?P<value>{_HEX}(?::{_HEX}){{7}}"
        rf"|(?=[a-fA-F]{{0,3}}\d){_HEX}(?::{_HEX}){{0,6}}::{_HEX}(?::{_HEX}){{0,6}})(?![\w:])",
        # Anything as long as a key, or a shorter string beside a word for one.
        r"(?<![\w-])(?P<value>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})",
        r"(?<![\w+/.-])(?=[A-Za-z+/]{0,40}\d)(?P<value>[A-Za-z0-9+/]{40,}+=*)(?![\w.-]\w)",
        rf"(?P<value>{_MIXED}{{20}}[\w+=-]*)",
        rf"(?i:token|secret|credential|(?:key|auth|login)(?![a-z]))[^/\\]{{0,24}}?"
        rf"(?P<value>{_MIXED}{{12}}[\w+/=-]*)",
    )
]


def without_accounts(text: str) -> str:
    for pattern in _OF_ACCOUNTS:
        text = pattern.sub(hidden, text)
    return text


def without_private_words(text: str) -> str:
    text = without_accounts(text)
    for pattern in _OTHERS:
        text = pattern.sub(hidden, text)
    return text
