"""Brings the catalogues in botprize/locale/ up to date, and compiles them: `python -m tests.catalogues`.

It stands in for Django's makemessages and compilemessages, which need the gettext programs and cannot see the stock
texts, most of which are in TOML files.
"""

import io
import os
import re
import tomllib
from pathlib import Path

import django
from babel.messages import Catalog, extract, mofile, pofile
from django.utils.translation import to_locale
from django.utils.translation.template import templatize

ROOT = Path(__file__).parents[1]
PACKAGES = "analysis", "botprize", "judging", "recordings"
KEYWORDS = extract.DEFAULT_KEYWORDS | {"gettext_noop": None, "gettext_lazy": None}


def translated_languages():
    from judging.models import Study

    return [language for language in Study.Language.values if language != Study.Language.ENGLISH]


def po_path(language):
    return ROOT / "botprize" / "locale" / to_locale(language) / "LC_MESSAGES" / "django.po"


def read(language):
    if not po_path(language).exists():
        comment = "# The pages that participants see. Say here who translated them."
        return Catalog(to_locale(language), project="botprize", header_comment=comment, fuzzy=False)
    with po_path(language).open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def compiled(catalogue):
    mofile.write_mo(out := io.BytesIO(), catalogue)
    return out.getvalue()


def wanted():
    """Every text that needs a translation."""
    catalogue = Catalog()
    for path, source in _sources():
        for _line, text, comments, context in extract.extract("python", source, KEYWORDS, ["Translators:"]):
            catalogue.add(text, locations=[(path, None)], auto_comments=comments, context=context)
    for context, texts in _stock_texts().items():
        for text in filter(None, texts):
            catalogue.add(text, context=context)
    return catalogue


def _sources():
    for path in sorted(path for package in PACKAGES for path in (ROOT / package).rglob("*")):
        if path.suffix not in (".py", ".html", ".txt") or not re.search(
            "gettext|i18n", text := path.read_text("utf-8")
        ):
            continue
        if path.suffix != ".py":
            # Organisers' pages are English. Those that replace Django's own keep its marks.
            if {"admin", "registration"} & set(path.relative_to(ROOT).parts):
                continue
            # Django leaves the template's indents in, which are no Python.
            text = re.sub(r"(?m)^[ \t]+", "", templatize(text))
        yield path.relative_to(ROOT).as_posix(), io.BytesIO(text.encode())


def _stock_texts():
    from botprize.evolution.algorithm import genomes
    from botprize.evolution.review_form import GENOME
    from judging.languages.display import STOCK
    from recordings.clips.domain.viewers.clip_assignment import CHECK_WORDS

    blocks = [block for name in genomes.preset_names() for block in genomes.preset(name).blocks]
    designs = [tomllib.loads(path.read_text("utf-8")) for path in sorted((ROOT / "fixtures/designs").glob("*.toml"))]
    prose = [design.get(key, "").strip() for design in designs for key in ("instructions", "consent", "debrief")]
    return {
        STOCK: ["human", "bot", *CHECK_WORDS, *_ballot_texts(designs), *_questionnaire_texts(designs), *prose],
        GENOME: [text for block in blocks for text in (block.name, block.question)],
    }


def _ballot_texts(designs):
    from analysis.reports import wording
    from judging.measures import Measure
    from judging.questions import specs
    from judging.questions.presets import presets

    questions = [vars(each) for each in vars(specs).values() if isinstance(each, specs.QuestionSpec)]
    questions += [question for preset in presets().values() for question in preset.questions]
    questions += [question for design in designs for question in design.get("questions", [])]
    for question in questions:
        yield from (question.get(key) for key in ("text", "low_label", "high_label"))
        if question.get("type") not in ("text", "choice", "ranking"):
            # The projector heads a measure's standings with its key.
            yield from (wording.title(Measure(key=key)) for key in (question["key"], question.get("score")) if key)


def _questionnaire_texts(designs):
    from judging.domain.participants.questionnaires import STANDARD, lines_of

    for question in STANDARD.values():
        yield from (question["text"], *lines_of(question.get("choices", "")))
    for question in (question for design in designs for question in design.get("questionnaire", [])):
        yield from (question["text"], *question.get("choices", []))


def update(language, template):
    catalogue = read(language)
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    po_path(language).parent.mkdir(parents=True, exist_ok=True)
    with po_path(language).open("wb") as file:
        pofile.write_po(file, catalogue, width=120, ignore_obsolete=True, include_lineno=False)
    # Read again, so that the compiled header is the one that the file gives.
    po_path(language).with_suffix(".mo").write_bytes(compiled(read(language)))
    print(f"{po_path(language).relative_to(ROOT)}: {sum(not is_translated(each) for each in catalogue)} to translate")


def forms(text):
    """The singular and the plurals of a message, or its only form."""
    return list(text) if isinstance(text, list | tuple) else [text]


def is_translated(message):
    return all(forms(message.string)) and not message.fuzzy


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    django.setup()
    texts = wanted()
    for each in translated_languages():
        update(each, texts)
