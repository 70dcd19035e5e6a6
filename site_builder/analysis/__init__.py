"""Runs to cohorts, ranks, timelines and warnings. Nothing here reads or writes a file.

The stages, in order:

1. `inventory` makes the table of results from all runs.
2. `judging` judges a batch of kernels on it, through `cohorts`, `history` and `checks`.
3. `kernels` makes objects, in the types of `results`, of the runs that `dense` says are published
   whole. `alike` finds which of the others can speak for the rest.
4. `summarising` keeps the little that is needed afterwards, in the types of `summaries`.
5. `scoreboard` sums wins and means, and `across_kernels` gives what the overview pages show.

`gate` compares two analyses, and `worklog` follows one kernel from revision to revision.
"""
