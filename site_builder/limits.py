"""Bounds on input, far above real use. docs/limits.md lists them for publishers."""

MEGABYTE = 1_000_000

FILE_BYTES = 256 * MEGABYTE
DECOMPRESSED_BYTES = 512 * MEGABYTE
# What is parsed in one piece: a JSON document, a line of JSON Lines, a table.
DOCUMENT_BYTES = 64 * MEGABYTE
GITHUB_FILE_BYTES = 100 * 2**20
README_BYTES = 4 * MEGABYTE
YAML_BYTES = 16 * MEGABYTE
SOURCE_BYTES = 200_000
COLUMNS = 1_024
# Of a table that is not text, and so may be far larger than its file.
CELLS = 32_000_000
ROWS = 5_000_000
NESTING = 64
YAML_ALIASED_VALUES = 100_000
NAME_LENGTH = 2_000
PARAMETERS = 64
PICKS = 10_000
SAMPLES_PER_RUN = 5_000_000

# Keeps sums, squares and ratios of measurements finite.
SMALLEST_VALUE = 1e-6
LARGEST_VALUE = 1e18
# The counts in a pattern's braces, multiplied: `regex` writes counted repeats out in full.
PATTERN_REPEATS = 200_000
