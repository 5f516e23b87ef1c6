"""Plain text as LaTeX that shows it letter for letter, under any engine."""

import re
import unicodedata
from importlib.resources import files
from itertools import groupby

_COMMANDS = {
    "\\": "textbackslash",
    "^": "textasciicircum",
    "~": "textasciitilde",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
    '"': "textquotedbl",
    "`": "textasciigrave",
}
_ESCAPES = {
    **{letter: f"\\{letter}" for letter in "#$%&_{}"},
    **{letter: f"\\{name}{{}}" for letter, name in _COMMANDS.items()},
    # After \\ or \item, TeX would read these characters as the start of an optional argument.
    **{letter: f"{{{letter}}}" for letter in "[]*"},
    "−": "$-$",
    "′": "$'$",
    "α": r"$\alpha$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
}
#: Latin letters and marks that LaTeX's standard fonts have.
_STANDARD = re.compile("[ -~\xa0-ž–—‘’“”„…•€](?<![ĦħĸĿŀŉŦŧ])")
_LONG_WORD = 12


def escaped(text: str) -> str:
    """Letters beyond the standard fonts go into \\japanese and \\glyph, which `letter_commands` defines."""
    words = "".join(" " if unicodedata.category(c) == "Cc" else c for c in unicodedata.normalize("NFC", text)).split(
        " "
    )
    # TeX would join a doubled hyphen, apostrophe or comma into a dash or a quotation mark.
    return re.sub(r"([-',])(?=\1)", r"\1\\/", " ".join(map(_word, words)))


def letter_commands(latex: str) -> str:
    """The lines of a preamble that define \\japanese and \\glyph, or nothing if this LaTeX uses neither."""
    if "\\japanese" not in latex and "\\glyph" not in latex:
        return ""
    return files("analysis.reports.renderers").joinpath("page/letters.tex").read_text(encoding="utf-8")


def ems(text: str) -> float:
    """Estimate the width of the text, a little generously for Computer Modern and more so for Times."""

    def width(letter: str) -> float:
        if unicodedata.east_asian_width(letter) in "WF" or letter in "mwMW%":
            return 1
        return 0.36 if letter in " .,:;iljt'()[]" else 0.8 if letter.isupper() or letter in "<>−÷=+&" else 0.55

    return sum(map(width, text))


def url(link: str) -> str:
    """A link for \\href, with nothing left in it that TeX could act on."""
    coded = re.sub(r"[^A-Za-z0-9:/?=&#%.,;+@_-]", lambda m: "".join(f"%{byte:02X}" for byte in m[0].encode()), link)
    return re.sub("[#%&]", r"\\\g<0>", coded)


def _word(word: str) -> str:
    # A long name has no hyphens to break at, and must still fit its column.
    joint = (
        r"\allowbreak{}"
        if (len(word) > _LONG_WORD and not word.strip(".,;:()“”").replace("-", "").isalpha())
        or len(word) > 2 * _LONG_WORD
        else ""
    )
    pieces: list[str] = []
    for japanese, letters in groupby(word, _is_japanese):
        if japanese:
            run = "".join(letters)
            pieces.append(f"\\japanese{{{run}}}{{{' '.join(map(_code, run))}}}")
        else:
            pieces += map(_letter, letters)
    return joint.join(pieces)


def _letter(letter: str) -> str:
    if letter in _ESCAPES:
        return _ESCAPES[letter]
    return letter if _STANDARD.match(letter) else f"\\glyph{{{letter}}}{{{ord(letter):04X}}}"


def _is_japanese(letter: str) -> bool:
    """Whether it is in JIS X 0208, which every Japanese font covers."""
    return letter >= "\u3000" and len(letter.encode("shift_jis", errors="ignore")) == 2


def _code(letter: str) -> str:
    return f"U+{ord(letter):04X}"
