"""Turns a file's bytes into TOML's values, and explains the slips that editors and word processors cause."""

import codecs
import re
import tomllib
from typing import Any

from botprize.base.errors import InputError
from judging.formats.names import quoted

MAX_DESIGN_BYTES = 2_000_000
_QUOTES = 'Put text in straight quotes, as in name = "Fun", and text of several lines between """ and """.'
#: What a line that TOML refuses may hold, with the fix. The first that is found is given.
_SLIPS = {
    r"^```": "It is Markdown's fence around code. Remove the first and the last line.",
    r"^[^\"']*[“”‘’„«»]|^[^\"]*\"[^\"]*[“”]\s*$": 'It has curly quotes. Write straight ones, as in name = "Fun".',
    r"^[^\"'#]*[\xa0\u200b\u202f\u3000\ufeff]": "It has a no-break, wide or invisible space. Type the line again.",
    r"^[^\"'#]*[＝［］，、＂０-９]": "It has full-width signs or digits. Type them again in half width.",
    r"\\": r"A backslash starts an escape. Write a path with /, and any other \ as \\.",
    r"^\s*\w+\s*:": "Write = in place of the colon. A design is TOML.",
    r"=\s*(?i:true|false|yes|no)\s*$": "Write true or false, in small letters.",
    r"=\s*\d+,\d+\s*$": "Write a number with a decimal point and no commas, such as 0.8 or 1000.",
    r"^\s*\[": "Write a table's name once, as [crowd], and that of a list before each of its rows, as [[players]].",
}


def values_in(content: bytes, source: str) -> dict[str, Any]:
    if len(content) > MAX_DESIGN_BYTES:
        raise InputError(f"{source} is over a design's limit of {MAX_DESIGN_BYTES // 10**6} MB. Is it the right file?")
    text = _decoded(content, source).replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(_explained(str(error), text, source)) from None
    except (RecursionError, ValueError):
        raise InputError(f"{source} has a value that is too long or too deeply nested. Shorten it.") from None


def _decoded(content: bytes, source: str) -> str:
    # TOML is UTF-8 by definition, but Windows PowerShell saves a command's output as UTF-16.
    encoding = "utf-16" if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    advice = "A design is a TOML file. Save it as plain text in UTF-8."
    try:
        text = content.decode(encoding)
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"{source}, line {line}: the text is not in UTF-8. {advice}") from None
    if "\0" in text:
        raise InputError(f"{source} is not text in UTF-8. {advice}")
    return text


def _explained(message: str, text: str, source: str) -> str:
    problem, _, place = message.rpartition(" (at ")
    lines, found = text.split("\n"), re.match(r"line (\d+)", place)
    if not found and (problem.startswith("Unclosed") or text.count('"""') % 2):
        return f"{source} ends before a quote or a bracket is closed. Close it."
    number = int(found[1]) if found else len(text.rstrip().split("\n"))
    line = lines[number - 1].strip(" \t")
    advice = next((advice for slip, advice in _SLIPS.items() if re.search(slip, line[:1000])), _QUOTES)
    if problem.startswith("Cannot overwrite") and not line.startswith("["):
        advice = "That key is given twice. Remove one, or start a new row with its heading, such as [[players]]."
    return f"{source}, line {number}: {quoted(line)} is not TOML ({problem[:100]}). {advice}"
