"""A report as one HTML file that fetches nothing.

Its scripts are the same in every report, and the figures reach them as a block of JSON. So one policy, which allows
those scripts by their hashes, fits every report, and no name in the data can become code.
"""

import base64
import hashlib
from dataclasses import asdict
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

import jinja2

from analysis.reports.document import Figure

if TYPE_CHECKING:
    from analysis.reports.results import Results


def render(results: "Results", study_url: str = "") -> bytes:
    """`study_url` is the way back from a report that the admin shows. A file has none, as it may be sent anywhere."""
    # Imported here so that `content_security_policy` can be used without loading pandas.
    from analysis.reports.outline import describe

    document = describe(results)
    page = (
        _templates()
        .get_template("report.html.jinja")
        .render(
            picture=None,
            document=document,
            study_url=study_url,
            has_several_studies=bool(results.parts),
            figures=[
                {"type": type(figure).__name__, "name": name, **asdict(figure)}
                for name, figure in document.figures.items()
            ],
            policy=content_security_policy(),
            styles=[
                _read("judging", "static/judging/botprize.css"),
                _read("analysis.reports.renderers", "page/report.css"),
            ],
            scripts=_scripts(),
        )
    )
    return page.encode()


def fragment(results: "Results") -> str:
    """Render the report for a notebook, with images in place of scripts, and styles that affect only the report."""
    from analysis.reports.outline import describe
    from analysis.reports.renderers.figures import pictures

    def picture(figure: Figure) -> str:
        return "data:image/png;base64," + base64.b64encode(pictures(figure, "png", dpi=150)["png"]).decode()

    return _templates().get_template("notebook.html.jinja").render(document=describe(results), picture=picture)


@cache
def content_security_policy() -> str:
    """The policy in the page's meta tag, for a server to send with it. plotly needs inline styles."""
    digests = (base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in _scripts().values())
    hashes = " ".join(f"'sha256-{digest}'" for digest in digests)
    return (
        f"default-src 'none'; script-src {hashes}; style-src 'unsafe-inline'; img-src data: blob:; "
        "base-uri 'none'; form-action 'none'"
    )


@cache
def _scripts() -> dict[str, str]:
    own = {name: _read("analysis.reports.renderers", f"page/{name}.js") for name in ("reading", "figures")}
    return {"plotly": _read("plotly", "package_data/plotly.min.js"), **own}


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("analysis.reports.renderers", "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["block_type"] = lambda block: type(block).__name__
    return environment


def _read(package: str, name: str) -> str:
    return files(package).joinpath(name).read_text(encoding="utf-8")
