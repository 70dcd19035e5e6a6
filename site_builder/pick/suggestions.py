"""The kernels that a name which found none may have meant."""

from collections.abc import Sequence
from difflib import get_close_matches

from site_builder.analysis.across_kernels.operations import operation, words_of
from site_builder.published.index import KernelListing

_MOST = 5
_LIKENESS = 0.75
# Longer names are no slips of the hand, and comparing them is slow.
_LONGEST = 80


def similar_names(typed: str, kernels: Sequence[KernelListing]) -> list[str]:
    """Those with a word, or an operation, that is spelled much like one that was typed."""
    names_by_term: dict[str, list[str]] = {}
    for kernel in kernels:
        for term in _terms(kernel.name):
            names_by_term.setdefault(term, []).append(kernel.name)
    names = (
        name
        for term in _terms(typed[:_LONGEST])
        for match in get_close_matches(term, names_by_term, _MOST, _LIKENESS)
        for name in sorted(names_by_term[match], key=len)
    )
    return list(dict.fromkeys(names))[:_MOST]


def _terms(name: str) -> list[str]:
    """The whole name comes first, since it is the surest."""
    words = words_of(name)
    terms = "".join(words), operation(name), *(word for word in words if len(word) > 2)
    return list(dict.fromkeys(filter(None, terms)))
