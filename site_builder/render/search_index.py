"""The index that static/search.js reads. Repeated names are stored once and referred to."""

from site_builder.catalog.directory import Directory
from site_builder.render import urls
from site_builder.render.frame import script

_SHAPE_CHARACTERS = 2_000


def search_index(directory: Directory) -> bytes:
    """Kernels are in the order of the kernel list's rows."""
    hardware = {model.id: number for number, model in enumerate(directory.hardware)}
    names = sorted({name for kernel in directory.kernels for name in kernel.implementations})
    implementations = {name: number for number, name in enumerate(names)}
    spanning = set(directory.spanning_implementations)
    kernels = [
        (
            kernel.id,
            kernel.kernel.name,
            kernel.kernel.suite,
            kernel.kernel.detail,
            "" if kernel.kernel.key == kernel.kernel.name else kernel.kernel.key,
            [hardware[model] for model in kernel.hardware],
            [implementations[name] for name in kernel.implementations],
            _shapes(kernel.workloads),
        )
        for kernel in directory.kernels
    ]
    index = {
        "hardware": [(m.id, m.name, m.architecture or "") for m in directory.hardware],
        "implementations": [
            (n, urls.html(urls.implementation(n)) if n in spanning else "") for n in names
        ],
        "kernels": kernels,
    }
    return script("receiveIndex", index)


def _shapes(labels: list[str]) -> str:
    """Each distinct `n=4096` once, however many workloads hold it."""
    pieces = {piece: None for label in labels for piece in label.split(", ")}
    return " ".join(piece.replace(" ", "") for piece in pieces)[:_SHAPE_CHARACTERS]
