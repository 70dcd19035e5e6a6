"""Finds absolute paths in text, and leaves only their last part."""

import re

_PART = r"[^\s/\\:;,'\"`<>|()\[\]{}=]+"
# A folder's name may hold spaces; a file's name, with its extension, ends the path.
_FOLDER = rf"(?![^\s/\\]{{0,200}}\.\w{{1,4}} ){_PART}(?: (?!-\w){_PART}){{1,2}}(?=[/\\])"
_ACCOUNT = rf"(?:home|Users)[/\\]+(?:{_FOLDER}|[A-Z][a-z]+ [A-Z][a-z]+\b|{_PART})"
_FILE = r"[\w.+-]{1,99}\.[A-Za-z]\w{0,4}\b"
# Where a file's name follows, nearly anything may be a folder: `OneDrive - Acme (old)`.
_ODD_PART = r"(?:(?!\.[A-Za-z]\w{0,3}[ :')(\]]|: | -\w|' | ')[^/\\\"`,;<>|…]){1,60}+(?<![ '(\[=:])"
_ODD_FOLDER = rf"{_ODD_PART}(?=(?:[/\\]{{1,4}}{_ODD_PART}){{0,12}}?[/\\]{{1,4}}{_FILE})"
_ROOTS = (
    r"homes?\d*|[Uu]sers|u|root|tmp|private|var|mnt|data|usr|opt|scratch|work|workspace|srv|nfs|gpfs"
    r"|lustre|fsx|app|content|etc|media|proj(?:ects?)?|cluster|shared?|storage|Volumes"
)
_ROOT = rf"(?=/(?:{_ROOTS})/)"
_AFTER_A_FLAG = r"(?<![\w-])--?[A-Za-z][A-Za-z-]{0,20}|\\[nrt]"
# The last part is kept, unless it is a folder that is named for its owner.
_ENDS_IN_AN_ACCOUNT = re.compile(
    rf"(?:{_ACCOUNT}|(?:torchinductor_|pytest-of-){_PART}"
    r"|(?:(?<![\w/])/(?:u|scratch|work|nfs|gpfs|lustre|fsx)|/(?:users?|home[s\d]+)(?:/[a-z])?)"
    r"/[\w-]+)$"
)
# What a log holds of paths in other spellings. None of it is worth keeping.
_SLASH = r"(?i:%2F|%5C|\\{1,4}(?:u00|x)(?:2f|5c)|&#x2f;|&#47;)"
_DISGUISED = re.compile(
    rf"{_SLASH}(?:{_ROOTS}){_SLASH}(?:{_SLASH}|[^\s'\"&])*"
    r"|(?<![\w/\\.-])(?:(?:[A-Z]:)?(?:home|Users)[/\\]|[-_]home[-_])[^\s'\":,)]+"
)
_IN_AN_ADDRESS = re.compile(rf"(?:/(?:home|Users)/|(?<==){_ROOT})[^&#]*")
_OWN_FOLDER = re.compile(
    r"(?:\$(?:env:|\{)?|%)(?:HOME|USERPROFILE|(?:LOCAL)?APPDATA|SCRATCH|WORK|PWD)[%}]?(?=[/\\]+\w)"
)


def _path_pattern(start: str, lead: str, folder: str) -> re.Pattern[str]:
    tail = rf"(?:[/\\]+(?:{folder}|{_PART}))"
    return re.compile(
        # Web addresses come first, so that their paths are matched and kept.
        rf"(?P<address>https?://[^\s'\"<>]+)"
        rf"|(?:(?P<lead>{lead})|file://[\w.]*|{start})"
        rf"(?:(?:[A-Za-z]:)?(?<![/\\]{{8}})[/\\]++{_ACCOUNT}(?P<under_home>{tail}*)"
        rf"|(?:~(?!\d)\w*|[A-Za-z]:|(?:/|\\\\)(?!I?…){_PART})(?P<elsewhere>{tail}+))"
    )


# An ONNX node and a Bazel target start with a slash too. So in a name, a path must start at a
# well-known folder or a drive, or end in a file's name.
_TO_A_FILE = rf"(?:[A-Za-z]:)?(?:[/\\]{_PART}){{1,20}}\.[a-z]{{1,4}}\b(?!/)"
_SURELY_A_PATH = rf"(?:{_ROOT}|(?=~|\\\\|[C-F]:[/\\]|{_TO_A_FILE}))"
_PATH_IN_A_NAME = _path_pattern(
    rf"(?<![^\s\"'`=:,;(\[{{@|/\\]){_SURELY_A_PATH}|(?<!\w)(?=/home/)",
    rf"(?:{_AFTER_A_FLAG}){_ROOT}",
    _FOLDER,
)
_PATH_IN_A_LOG = _path_pattern(
    rf"(?<![\w…<>.)\]}}*+-])|(?<=[<>.)\]}}+*\u3040-\ud7af-])(?<!\.\.){_ROOT}|(?=/(?:home|Users)/)",
    rf"(?:{_AFTER_A_FLAG})(?=/)|(?:/I|-[ILo]|\\\\\?\\)(?=[A-Z]:)",
    f"{_ODD_FOLDER}|{_FOLDER}",
)


def ends_in_an_account(path: str) -> bool:
    return bool(_ENDS_IN_AN_ACCOUNT.search(path[-300:]))


def name_without_paths(text: str) -> str:
    return _PATH_IN_A_NAME.sub(_last_part, text) if "/" in text or "\\" in text else text


def log_without_paths(text: str) -> str:
    def scrubbed(match: re.Match[str]) -> str:
        return _IN_AN_ADDRESS.sub("…", match[0]) if match["address"] else _last_part(match)

    text = _DISGUISED.sub("…", _OWN_FOLDER.sub("~", text))
    return _PATH_IN_A_LOG.sub(scrubbed, text) if "/" in text or "\\" in text else text


def _last_part(match: re.Match[str]) -> str:
    if match["address"]:
        return match[0]
    tail = match["under_home"] or match["elsewhere"] or ""
    if not tail or ends_in_an_account(match[0]):
        return f"{match['lead'] or ''}…"
    return f"{match['lead'] or ''}…/" + re.split(r"[/\\]", tail)[-1]
