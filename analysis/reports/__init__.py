"""From evidence to a report, with no Django.

`build` computes the tables. `sections` describes them once, as a `document`, which `text` and `html` each draw.
"""
