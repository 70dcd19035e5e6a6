"""JSON, JSON Lines and joined JSON documents, with duplicate keys and deep nesting refused."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, chain
from typing import Any

from site_builder import limits
from site_builder.diagnostics import InputError, refusal
from site_builder.read.decode.json_places import Locator, skip_space
from site_builder.read.decode.records import Place, Record, duplicate_key, too_deep
from site_builder.read.decode.text import Lines
from site_builder.validation import quoted

# Narrow enough that a log line such as "[INFO] start" or "[1/3] nvcc" is not taken for data.
_START = re.compile(r"""\s*(?:\{\s*(?:["'}]|$)|\[\s*(?:[{\]]|\[\s*[\[{]|$))""")
# A script that only assigns JSON to a variable, as a page's data file does.
_ASSIGNMENT = re.compile(r"\s*window\.\w+\s*=\s*(?=\{)")
_END_OF_FENCE = re.compile(r"```\s*")
_COMMENT = ("#", "//")
# Google Benchmark prints these for counters, and they must not sink the file.
_C_CONSTANT = re.compile(r"-?(?:nan|NaN)\b|-?inf\b")
_STRING_OR_C_CONSTANT = re.compile(rf'"(?:[^"\\]++|\\.)*+"?|{_C_CONSTANT.pattern}')
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_DEPTH_CHANGE = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}


class _DuplicateKeyError(Exception):
    pass


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        raise _DuplicateKeyError(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return result


def _without_repeated_numbers(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result and not isinstance(value, float):
            raise _DuplicateKeyError(key)
        result.setdefault(key, value)
    return result


_STRICT = json.JSONDecoder(object_pairs_hook=_object)
_FIRST_WINS = json.JSONDecoder(object_pairs_hook=_without_repeated_numbers)


def starts_json(line: str) -> bool:
    return bool(_START.match(line) or _ASSIGNMENT.match(line))


def json_records(first: str, number: int, lines: Lines) -> Iterator[Record | InputError]:
    """Parses from `first`, which is line `number`. JSON Lines are streamed, a line at a time."""
    if assignment := _ASSIGNMENT.match(first):
        script = first[assignment.end() :] + lines.rest()
        yield from _documents(script.rstrip().removesuffix(";"), number)
        return
    if first.strip() in ("{", "["):
        yield from _documents(first + lines.rest(), number)
        return
    second = next(iter(lines), "")
    opening = list(_documents(first, number))
    if isinstance(opening[-1], InputError) and not _is_whole_object(second, first):
        yield from _documents(first + second + lines.rest(), number)
        return
    yield from opening
    for offset, line in enumerate(chain([second], lines), start=1):
        if (row := _lone_object(line)) is not None:
            yield Record(row, Place(number + offset))
        elif line.lstrip().startswith(_COMMENT):
            lines.passed_over += 1
        else:
            yield from _documents(line, number + offset)


def _lone_object(line: str) -> dict[str, Any] | None:
    """What nearly every line is. `_documents` reads any other, and says what is wrong with it."""
    if not line.startswith("{") or _depth(line) > limits.NESTING:
        return None
    try:
        row, end = _STRICT.raw_decode(line)
    except (ValueError, _DuplicateKeyError):
        return None
    return row if line[end:] in ("\n", "") else None


def _is_whole_object(line: str, first: str) -> bool:
    """Tells JSON Lines with a bad first line from one document that spans lines."""
    if not (first.startswith("{") and line.startswith("{")):
        return False
    return all(isinstance(record, Record) for record in _documents(line, 0))


def _documents(text: str, line: int) -> Iterator[Record | InputError]:
    if _depth(text) > limits.NESTING:
        yield too_deep(line)
        return
    counted = 0
    start = skip_space(text, 0)
    repaired = False
    while start < len(text) and not _END_OF_FENCE.fullmatch(text, start):
        line += text.count("\n", counted, start)
        counted = start
        try:
            value, end = _STRICT.raw_decode(text, start)
        except json.JSONDecodeError as error:
            if not repaired and _C_CONSTANT.match(text, error.pos):
                text = text[:start] + _STRING_OR_C_CONSTANT.sub(_json_constant, text[start:])
                repaired = True
                continue
            yield _syntax_error(error, line, start)
            return
        except _DuplicateKeyError as error:
            fault = duplicate_key(error.args[0], Locator(text, start, line).line_of_duplicate())
            try:
                repaired_text = _STRING_OR_C_CONSTANT.sub(_json_constant, text[start:])
                value = _FIRST_WINS.decode(repaired_text)
            except (ValueError, _DuplicateKeyError):
                yield fault
            else:
                yield Record(value, Place(line, (), Locator(repaired_text, 0, line), fault))
            return
        except ValueError:
            yield refusal("a number has too many digits", "Correct it.", line=line)
            return
        spans_lines = text.find("\n", start, end) >= 0
        yield Record(value, Place(line, (), Locator(text, start, line) if spans_lines else None))
        start = skip_space(text, end)


def _json_constant(match: re.Match[str]) -> str:
    token = match[0]
    if token.startswith('"'):
        return token
    return token.replace("inf", "Infinity") if "inf" in token else "NaN"


def _syntax_error(error: json.JSONDecodeError, line: int, start: int) -> InputError:
    text = error.doc.rstrip()
    position = min(error.pos, len(text))
    line += text.count("\n", start, position)
    if error.msg.startswith("Unterminated") or re.fullmatch(r"[\w.+-]*", text[position:]):
        remedy = "The file seems truncated: copy it again, or rerun what wrote it."
        return refusal("the JSON ends before it is complete", remedy, line=line)
    found = quoted(text[position : position + 30].partition("\n")[0])
    cause = error.msg.removesuffix(" at")
    message = f"invalid JSON at column {error.colno}: {cause[0].lower()}{cause[1:]}; found {found}"
    remedy = "Correct it. JSON has double quotes, no comments and no trailing commas."
    return refusal(message, remedy, line=line)


def _depth(text: str) -> int:
    """At most the nesting limit, or else the true depth. Works on bytes, for speed."""
    if text.count("{") + text.count("[") <= limits.NESTING:
        return 0
    unescaped = text.encode("utf-8", "replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    skeleton = unescaped.translate(None, _NOT_STRUCTURE).replace(b'""', b"")
    brackets = b"".join(skeleton.split(b'"')[::2])
    return max(accumulate(map(_DEPTH_CHANGE.__getitem__, brackets)), default=0)
