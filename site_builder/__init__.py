"""A static site generator for kernel benchmark results."""

__version__ = "0.3.0"
