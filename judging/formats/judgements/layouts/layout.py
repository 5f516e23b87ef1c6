"""How a sheet is to be read: which columns describe a row, and which hold answers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from judging.formats.judgements.layouts.row_filters import checks_caveat
from judging.formats.judgements.layouts.sheets import Sheet
from judging.formats.judgements.options import Scale
from judging.formats.names import keyword, listed, quoted
from judging.formats.option_names import role_name

COLUMNS_NOT_READ = "Columns not read: "
TRANSPOSE = (
    "If the players run down the side and the judges along the top, turn the sheet round: copy it, use Paste Special "
    'with Transpose, and head the first column "Judge".'
)


@dataclass(frozen=True)
class AnswerColumn:
    column_index: int
    #: What was asked, which may show that "yes" means "bot".
    question: str = ""
    #: The role that its header gives it: value, rating, vote, fpa or tpa.
    role: str = "value"
    #: In a wide sheet, the column's heading gives the player, their kind and the match.
    player: str = ""
    kind: str = ""
    match: str = ""
    #: The key of its measure, if the options name the column as one of their own.
    key: str = ""


@dataclass(frozen=True, eq=False)
class Layout:
    sheet: Sheet
    #: The column index of each role other than the answers. Without a "judge", each row is a judge of its own.
    column_of: Mapping[str, int]
    answers: tuple[AnswerColumn, ...]
    #: The columns of a wide sheet that hold attention checks.
    checks: tuple[AnswerColumn, ...] = ()
    #: The index of each column that describes the scales, such as `low` and `high`.
    scale_columns: Mapping[str, int] = field(default_factory=dict)
    #: The scale that ratings are taken to be on, in place of 0–4, where neither the sheet nor an option states one.
    assumed_scale: Scale | None = field(default=None, kw_only=True)

    @property
    def is_wide(self) -> bool:
        return "player" not in self.column_of

    def uses(self) -> dict[int, str]:
        """Say what each column that is read was read as."""
        answers = {c.column_index: f"answers on {c.player}" if c.player else c.key or c.role for c in self.answers}
        checks = {check.column_index: "not read, as an attention check" for check in self.checks}
        described = {**self.column_of, **self.scale_columns}
        return {index: role for role, index in described.items()} | answers | checks

    def notes(self) -> Iterator[str]:
        """Tell the user each decision about the layout that is not obvious from the header."""
        table = self.sheet.table
        if self.is_wide:
            form = f"an export of {self.sheet.tool.name}" if self.sheet.tool.name else "a wide sheet"
            yield f"Read as {form}, with columns for {listed(list(dict.fromkeys(c.player for c in self.answers)))}."
        elif self.sheet.tool.name:
            yield f"Read as an export of {self.sheet.tool.name}, with a row for each judgement."
        roles = {c.column_index: c.key or c.role for c in self.answers if not c.player} | {
            index: role for role, index in self.column_of.items()
        }
        renamed = [index for index in sorted(roles) if keyword(table.header[index]) != keyword(roles[index])]
        if renamed:
            readings = (f"{quoted(table.title(index))} as {role_name(roles[index])}" for index in renamed)
            yield f"Read {', '.join(readings)}."
        if "judge" not in self.column_of:
            yield "Each row is taken as a judge of its own."
        yield from self.unread()

    def unread(self) -> Iterator[str]:
        table, uses = self.sheet.table, self.uses()
        unread = [index for index, name in enumerate(table.header) if name and index not in uses]
        if self.checks:
            yield checks_caveat([check.player for check in self.checks])
        if unread := [index for index in unread if not self.sheet.is_added_by_tool(index)]:
            yield f"{COLUMNS_NOT_READ}{listed([table.header[index] for index in unread])}."
