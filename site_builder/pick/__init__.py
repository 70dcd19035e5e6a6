"""Answers for a shape from a built site's files: which implementation, and how surely."""
