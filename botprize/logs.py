import logging
import re

_CREDENTIAL = re.compile(r"(/(?:j|v|c|me|crowd|show|welcome)/)[^\s\"']+")


class RedactingFormatter(logging.Formatter):
    """Keeps private links, which are credentials, out of the log."""

    def format(self, record: logging.LogRecord) -> str:
        return _CREDENTIAL.sub(r"\1…", super().format(record))
