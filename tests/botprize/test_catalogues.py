"""Every text that is marked for translation has one. `python -m tests.catalogues` updates and compiles them."""

import io
import re

import pytest
from babel.messages.mofile import read_mo

from tests import catalogues
from tests.catalogues import forms

pytestmark = pytest.mark.parametrize("language", catalogues.translated_languages())


@pytest.fixture(scope="module")
def wanted():
    return catalogues.wanted()


def keys(catalogue):
    return {(message.context, *forms(message.id)) for message in catalogue if message.id}


def placeholders(text):
    return sorted(re.findall(r"%(?:\(\w+\))?.?|</?\w+>", text))


def test_a_catalogue_has_every_text_and_no_other(language, wanted):
    assert keys(catalogues.read(language)) == keys(wanted)


def test_no_translation_is_empty_or_fuzzy(language):
    assert [message.id for message in catalogues.read(language) if not catalogues.is_translated(message)] == []


def test_a_translation_has_the_placeholders_and_tags_of_its_english(language):
    for message in (message for message in catalogues.read(language) if message.id):
        english, translated = ([placeholders(form) for form in forms(text)] for text in (message.id, message.string))
        assert translated[-1] == english[-1], message.id
        assert all(form in english for form in translated), message.id


def test_the_compiled_catalogue_is_up_to_date(language):
    on_disk = catalogues.po_path(language).with_suffix(".mo").read_bytes()
    # The header names the version of Babel that wrote it, and so is left out.
    stored, fresh = (texts_in(each) for each in (on_disk, catalogues.compiled(catalogues.read(language))))
    assert stored == fresh


def texts_in(compiled):
    return {(each.context, *forms(each.id)): each.string for each in read_mo(io.BytesIO(compiled)) if each.id}
