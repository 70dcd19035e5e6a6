"""A kernel's worklog: what each revision measured, and what it gained on the one before."""

from site_builder.analysis.worklog.entries import Entry
from site_builder.analysis.worklog.gains import Gain
from site_builder.analysis.worklog.logs import Worklog, worklogs_of

__all__ = ["Entry", "Gain", "Worklog", "worklogs_of"]
