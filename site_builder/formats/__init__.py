"""Readers for result files, and what they share. `registry.py` lists them."""
