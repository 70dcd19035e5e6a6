"""One path for every table, whatever held it. `home_made` is the way in.

1. `roles` makes a `layout`. A role comes from a rule, a tool's description or the exact `names`;
   `headings` takes a title apart, and `values` says what a column holds.
2. `rows` reads it, with `fields` for who ran what, `outcomes` for how it ended and `cells` for the
   figures. `sweeps` first takes the plain rows straight into columns. What is unsure is kept, and
   not ranked.
3. Once every file is read, those that share a header are one `sheets.Case`. `questions` says what
   is open in it, and `proposals` guesses at each answer. A guess is printed, and decides nothing.
"""
