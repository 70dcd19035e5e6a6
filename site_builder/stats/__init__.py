"""Numbers in, numbers out. Nothing here is random."""
