"""A report as JSON: each table a list of flat rows at full precision, with null for what is undefined."""

import json
from dataclasses import asdict

from analysis.reports.report import Report
from analysis.reports.wording import Record, records

# One row to a line reads well, and leaves the work to the fast encoder, which cannot indent.
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def render(report: Report) -> bytes:
    members = [f'  "{name}": {_rows(records(report[name]))}' for name in report]
    members.append(f'  "about": {_encode(asdict(report.about))}')
    return ("{\n" + ",\n".join(members) + "\n}\n").encode()


def _rows(rows: list[Record]) -> str:
    return "[\n    " + ",\n    ".join(map(_encode, rows)) + "\n  ]" if rows else "[]"
