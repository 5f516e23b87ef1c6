"""The fonts of the PDF and the figures. They come with Python packages, so no system font is needed."""

import unicodedata
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from reportlab.pdfbase.ttfonts import TTFont


def _folder_of(package: str) -> Path:
    """Find a package without importing it: matplotlib is slow to load, and fontja would restyle the user's plots."""
    found = find_spec(package)
    if found is None or found.origin is None:
        raise ModuleNotFoundError(f"A font is missing. Install the package {package.replace('_', '-')}.")
    return Path(found.origin).parent


_DEJAVU = _folder_of("matplotlib") / "mpl-data" / "fonts" / "ttf"
REGULAR, BOLD, ITALIC = (_DEJAVU / f"DejaVuSans{style}.ttf" for style in ("", "-Bold", "-Oblique"))


@cache
def japanese() -> Path:
    return _folder_of("matplotlib_fontja") / "fonts" / "ipaexg.ttf"


@cache
def loaded(font: Path) -> TTFont:
    return TTFont(font.stem, font)


@cache
def letters(font: Path) -> frozenset[str]:
    return frozenset(chr(code) for code, glyph in loaded(font).face.charToGlyph.items() if glyph)


def showable(text: str) -> str:
    """Replace each character that neither font has with its code point, so that different names never look alike."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(map(_shown, unicodedata.normalize("NFC", text)))


def _shown(letter: str) -> str:
    if unicodedata.category(letter) == "Cc":
        return " "
    return letter if letter in letters(REGULAR) or letter in letters(japanese()) else f"[U+{ord(letter):04X}]"
