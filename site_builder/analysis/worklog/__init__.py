"""A kernel's worklog: what each revision measured, and what it gained on the one before.

`careers` gathers the runs by revision, and `entries` works out what is said of each.
"""

from site_builder.analysis.worklog.entries import Entry, Gain, Worklog, worklogs_of

__all__ = ["Entry", "Gain", "Worklog", "worklogs_of"]
