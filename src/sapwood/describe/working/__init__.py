"""The working: the arithmetic of each split, as a learner would write it on paper.

`nodes` gives it as plain data, which `text`, `frame` and the report lay out.
"""
