"""Judgements in, tidy tables out, with no Django and no I/O. docs/methods.md defines every number."""
