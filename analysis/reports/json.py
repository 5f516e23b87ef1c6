"""A report as JSON: each table a list of flat rows at full precision, with null for what is undefined."""

import json
from dataclasses import asdict

from analysis.reports.report import Report
from analysis.reports.wording import records


def render(report: Report) -> bytes:
    content = {name: records(report[name]) for name in report} | {"about": asdict(report.about)}
    return (json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False) + "\n").encode()
