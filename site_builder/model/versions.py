"""Revisions whose names say which came first."""

from functools import lru_cache

from packaging.version import Version


@lru_cache(maxsize=4096)
def version_number(name: str | None) -> Version | None:
    """`0.5.10rc0` and `v2` are versions. Digits alone may be a commit's hash, and are not.

    What follows a `+` names a build, and is in no order.
    """
    if not name or not ("." in name or name.startswith(("v", "V"))):
        return None
    try:
        return Version(name.partition("+")[0])
    except ValueError:
        return None


def version_order(name: str | None) -> tuple[Version, ...]:
    """A key that sorts versions oldest first, after any other name."""
    number = version_number(name)
    return (number,) if number else ()
