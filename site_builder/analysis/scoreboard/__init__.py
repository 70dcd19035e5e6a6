"""Wins, ties, losses, failures and means of any set of cohorts. Whatever shows one takes it here.

An `Entry` is one implementation in one cohort, a `Score` sums its entries, and a `Board` has a
score for each implementation.

`leagues` makes the boards of a hardware page, and `suites` those of the leaderboards. Both set each
implementation against a baseline. `overall` and `leads` set it against the best, for a kernel's
ranking and for the headlines. `result_sets` holds all of those for one host, and
`majority` counts who leads over several. `failures` tallies why entries failed, and `praise` says
whom a badge may name.
"""
