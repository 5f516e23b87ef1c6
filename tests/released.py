"""What earlier releases stored. These files never change."""

import re
from pathlib import Path

FORMAT_1 = Path(__file__).parent / "data" / "format-1"


def first_formats_table():
    """As that release exported it, but for the round, which it left off the last tags. Those are Juniper2's rows."""
    return re.sub(rb"(?m)^Juniper2(,[^,]*){6},", rb"\g<0>1", (FORMAT_1 / "judgements.csv").read_bytes())
