"""The parts of a kernel's page: openings that answer, a panel, and then folds.

What is repeated for every run or cohort (a cell, a row, a point, a heading) is written here and
not in a template, which would take several times as long. So a record's text is escaped by hand.
"""
