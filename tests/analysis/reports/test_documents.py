"""The workbook, the PDF, the LaTeX and the figures' files."""

import io
import json
import re
import shutil
import subprocess
import sys
import zipfile
from dataclasses import asdict

import numpy as np
import openpyxl
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from analysis.reports.build import build_report
from analysis.reports.document import Sentences, Table
from analysis.reports.formats import render
from analysis.reports.inputs.options import Options
from analysis.reports.inputs.report_data import StudyFacts
from analysis.reports.outline import describe
from analysis.reports.renderers.figures import pictures
from analysis.reports.renderers.latex_text import escaped
from judging.formats.evidence import Evidence
from tests.analysis.studies import judgements, r_study, remarks

pytestmark = pytest.mark.slow

NAMES = ["<b>x</b>", "R&D_5%", "=1+1", "田中ボット", "$a$ #{}", r"\input", "[x]--*^~", "Zoë"]


@pytest.fixture(scope="module")
def awkward():
    ratings = {name: [(rank + judge * judge) % 5 for judge in range(4)] for rank, name in enumerate(NAMES)}
    study = StudyFacts(
        "杯 <u>&_", "comparison", "[Play]\n\nfair \\ 100% Иван 한 🙂 \x07", 0.8, margin_locked=True, closed=False
    )
    spoken = remarks(("J0", NAMES[3], "items", "botlike"), link="https://example.org/a_b?c=%20&d={~}#u1")
    return build_report(Evidence(judgements(ratings, humans=["Zoë"], context="地図")), study=study, remarks=spoken)


@pytest.fixture(scope="module")
def pdf(awkward):
    return PdfReader(io.BytesIO(render(awkward, "pdf")))


@pytest.fixture(scope="module")
def compiled(awkward, tmp_path_factory):
    folder = tmp_path_factory.mktemp("latex")
    awkward.save(folder / "report.tex")
    name, figure = next(iter(describe(awkward).figures.items()))
    (folder / "figures").mkdir()
    (folder / "figures" / f"{name}.pdf").write_bytes(pictures(figure, "pdf")["pdf"])
    return pdflatex(folder)


def pdflatex(folder):
    if not shutil.which("pdflatex"):
        pytest.skip("Install pdflatex, such as Debian's texlive-latex-recommended, to compile the LaTeX report.")
    run = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "report.tex"], cwd=folder, capture_output=True
    )
    assert run.returncode == 0, run.stdout[-2000:]
    return PdfReader(folder / "report.pdf")


def tex_has_japanese():
    def has(file):
        return subprocess.run(["kpsewhich", file], capture_output=True).returncode == 0

    return has("CJKutf8.sty") and (has("c70ipxg.fd") or has("c70goth.fd"))


def text_of(pdf):
    return " ".join(" ".join(page.extract_text() for page in pdf.pages).split())


def test_the_workbook_has_the_jsons_tables():
    report = build_report(r_study("4_votes"), options=Options(effects=True))
    tables, book = json.loads(render(report, "json")), openpyxl.load_workbook(io.BytesIO(render(report, "xlsx")))
    for name in report:
        head, *rows = book[name].values
        assert [dict(zip(head, row, strict=True)) for row in rows] == [
            {k: pytest.approx(v, rel=1e-14) if isinstance(v, float) else v for k, v in row.items()}
            for row in tables[name]
        ]
    assert dict(book["about"].values)["data_hash"] == tables["about"]["data_hash"]


def test_the_workbook_keeps_names_as_text():
    names = [*NAMES, "007", "{=A1}", "https://example.org"]
    book = openpyxl.load_workbook(
        io.BytesIO(render(build_report(Evidence(judgements(dict.fromkeys(names, (1,))))), "xlsx"))
    )
    assert {(cell.value, cell.data_type) for cell in book["scores"]["B"][1:]} == {(name, "s") for name in names}


def test_every_drawn_format_has_every_row_of_every_table_and_the_provenance(awkward, pdf):
    document = describe(awkward)
    blocks = [block for section in document.sections for block in section.blocks]
    lines = ["".join(row) for block in blocks if isinstance(block, Table) for row in block.rows]
    lines += [document.provenance, *("".join(block.runs) for block in blocks if isinstance(block, Sentences))]
    html = BeautifulSoup(render(awkward, "html").partition(b"</main>")[0], "html.parser").text
    for text in (render(awkward, "text").decode(), html, text_of(pdf)):
        squeezed = "".join(text.split())
        assert [line for line in lines if "".join(line.split()) not in squeezed] == []
    latex = render(awkward, "latex").decode()
    assert all(
        " & ".join(map(escaped, row)) in latex for block in blocks if isinstance(block, Table) for row in block.rows
    )


def test_the_pdf_carries_its_figures_fonts_and_links(awkward, pdf):
    assert len(re.findall(r"Figure \d+\.", text_of(pdf))) == len(describe(awkward).figures)
    assert "Mean rating, 0 (bot) to 4 (human)" in pdf.pages[0].extract_text()
    assert pdf.outline[0].title == "The answer"
    fonts = [font.get_object() for page in pdf.pages for font in page["/Resources"]["/Font"].values()]
    assert any("IPAexGothic" in font["/BaseFont"] and "/FontFile2" in font["/FontDescriptor"] for font in fonts)
    assert all(part in text_of(pdf) for part in (*NAMES, "Иван [U+D55C]", "study still open"))
    assert [link["/A"]["/URI"] for page in pdf.pages for link in page.annotations or []] == [
        awkward.spoken.tags["link"][0]
    ]


def test_the_pdf_is_drawn_without_loading_matplotlib():
    script = "import sys, analysis.reports.renderers.pdf; assert 'matplotlib' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_longest_names_and_notes_still_fit_the_pdfs_pages():
    names = ["W" * 200, "田" * 200, *"ABCD"]
    table = judgements({name: [1] for name in names}, measure="tpa")
    table["notes"] = np.where(table["player"] == "A", "word " * 2000, "")
    study = StudyFacts("Cup", "comparison", "", 0.8, margin_locked=True, closed=True)
    spoken = remarks(*(("J0", name, "items", "botlike") for name in names))
    pages = PdfReader(io.BytesIO(render(build_report(Evidence(table), study=study, remarks=spoken), "pdf")))
    assert text_of(pages).count("word") == 2000


def test_the_latex_compiles_with_a_saved_figure_and_shows_names_as_they_are(compiled):
    squeezed = "".join(text_of(compiled).split())
    assert "Figure1." in squeezed
    assert all(
        "".join(name.split()) in squeezed for name in ("<b>x</b>", "R&D_5%", "=1+1", "$a$ #{}", r"\input", "[x]--*")
    )


def test_the_latex_draws_japanese_letters(compiled):
    if not tex_has_japanese():
        pytest.skip("Install a Japanese font for TeX, such as Debian's latex-cjk-japanese-wadalab.")
    squeezed = "".join(text_of(compiled).split())
    assert ("田中ボット" in squeezed, "U+7530" in squeezed) == (True, False)


def test_the_latex_shows_the_codes_of_japanese_letters_where_tex_has_no_font_for_them(awkward, tmp_path):
    latex = render(awkward, "latex").decode()
    assert "{CJKutf8.sty}" in latex
    (tmp_path / "report.tex").write_text(latex.replace("{CJKutf8.sty}", "{not-installed.sty}"), "utf-8")
    squeezed = "".join(text_of(pdflatex(tmp_path)).split())
    assert ("田" in squeezed, "U+7530" in squeezed) == (False, True)


@pytest.mark.filterwarnings("error:Glyph")
def test_figures_save_as_svg_and_png_under_the_names_that_the_latex_looks_for():
    report = build_report(Evidence(judgements({"田中 $x^$ 한": [1, 0]}, measure="tpa")))
    archive = zipfile.ZipFile(io.BytesIO(render(report, "figures")))
    [name] = re.findall(r"\\savedfigure\{([^}]+)", render(report, "latex").decode().partition(r"\begin{document}")[2])
    assert archive.read(f"figures/{name}.png").startswith(b"\x89PNG")
    assert all(part in archive.read(f"figures/{name}.svg").decode() for part in ("IPAexGothic", report.about.data_hash))


def test_figures_of_a_crowd_and_many_players_stay_page_sized():
    random = np.random.default_rng(1)
    table = pd.DataFrame({"judge": random.integers(0, 2000, 20_000), "player": random.integers(0, 50, 20_000)}).astype(
        str
    )
    table = table.assign(match="", kind="bot", measure="rating", value=random.integers(0, 5, len(table)), context="")
    table["kind"] = np.where(table["player"].isin(["0", "1", "2"]), "bot", "human")
    for figure in describe(build_report(Evidence(table))).figures.values():
        assert all(
            len(part) <= 81 if name == "bubbles" else len(part) <= 44
            for name, part in asdict(figure).items()
            if isinstance(part, list)
        )


@pytest.mark.parametrize(("points", "shades"), [(5, 5), (7, 7), (11, 5)])
def test_the_spread_of_ratings_from_another_scale_loses_none(points, shades):
    report = build_report(Evidence(judgements({"A": np.linspace(0, 4, points)})))
    [bar] = describe(report).figures["02-the-spread-of-each-player-ratings"].bars
    assert (len(report.ratings), len(bar.values), sum(bar.values)) == (points, shades, pytest.approx(100))


def test_the_sentences_are_in_apa_style():
    text = " ".join(render(build_report(r_study("2_paired")), "text").decode().split())
    assert "B1 (M = 1.94, SD = 0.81) scored lower than B2 (M = 3.25, SD = 0.66), difference = -1.31, 95% CI" in text
    assert "[-1.88, -0.75], t(15) = -4.94, p < .001, dz = -1.24." in text


@pytest.mark.parametrize(
    ("name", "said", "unsaid"),
    [
        ("2_paired", "16 judges gave 64 ratings on 2 bots", "Fieller|by match|Holm|Welch"),
        ("5_crowd", "by viewer and by clip", "paired|GEE"),
    ],
)
def test_the_methods_name_only_what_was_used(name, said, unsaid):
    [methods] = [section for section in describe(build_report(r_study(name))).sections if section.title == "Methods"]
    text = " ".join(block.text for block in methods.blocks)
    assert said in text
    assert not re.search(unsaid, text)
