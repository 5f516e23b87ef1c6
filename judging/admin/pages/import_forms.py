"""The import page's forms, which turn what the analyst chose into options for the reader."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from django.utils.text import capfirst

from botprize.base.errors import InputError
from judging.field_groups import FieldGroup
from judging.formats.judgements import mappings
from judging.formats.judgements.options import (
    EACH_ROW,
    ReadOptions,
    parse_conditions,
    parse_pairs,
    parse_scales,
)
from judging.formats.judgements.synonyms import CHOICE_ROLES, ROLES
from judging.formats.option_names import MEASURE_LABELS, ROLE_LABELS, Option, role_name
from judging.measures import Measure

if TYPE_CHECKING:
    from judging.domain.importing.previews import Preview

#: Django takes at most 1,000 fields in a request.
MAX_COLUMNS_SHOWN = 400
A_PLAYER, NOT_READ = "a-player", "ignore"
_COMMON_ROLES = {
    "Who judged whom, and where": ("judge", "player", "kind", "match", "context"),
    "A number on a scale": ("rating",),
    "A verdict of human or bot": ("vote", "fpa", "tpa"),
    "If one column mixes several questions": ("value", "measure"),
}
#: The other roles of a comparison are offered only once a column has one of these.
_FIRST_CHOICE_ROLES = ("a", "b", "choice", "winner", "loser")
_MEASURES = [("", "Work it out from the file"), *MEASURE_LABELS.items()]


def _lines(option: Option, help_text: str) -> forms.CharField:
    return forms.CharField(label=option.label, help_text=help_text, required=False, widget=forms.Textarea({"rows": 2}))


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Your file", help_text="CSV, TSV, Excel, ODS, JSON, SPSS or Stata.", allow_empty_file=True, max_length=255
    )


class ReadingForm(forms.Form):
    """The labels come from `Option`, by which the reader's messages name these fields."""

    _GROUPS = {
        "Rows, names and answers in words": ("questions", "where", "values", "rename", "encoding"),
        "Questions other than the rating": ("scales", "scores", "humanness"),
        "Use the choices saved from another file": ("mapping_file",),
    }

    sheet = forms.ChoiceField(label=Option.SHEET.label, required=False)
    humans = forms.MultipleChoiceField(label=Option.HUMAN.label, required=False, widget=forms.CheckboxSelectMultiple)
    no_humans = forms.BooleanField(label=Option.NO_HUMANS.label, required=False)
    measure = forms.ChoiceField(label=Option.MEASURE.label, required=False, choices=_MEASURES)
    scale = forms.CharField(label=Option.SCALE.label, required=False)
    each_row = forms.BooleanField(
        label=Option.EACH_ROW.label,
        required=False,
        help_text="For an anonymous survey, where no column names the judge.",
    )
    scales = _lines(Option.SCALES, "A question's column and its scale, one to a line, such as “fun = 1-7”.")
    scores = _lines(
        Option.SCORE,
        "The score's name and its questions, such as “impression = decides, slips”. "
        "For a question that counts backwards, give its scale above as 7-1.",
    )
    humanness = _lines(Option.HUMANNESS, "One to a line, such as “impression”. Each bot gets a verdict on these.")
    questions = _lines(Option.QUESTION, "If the survey has several grids: a few words of each, such as “How human”.")
    where = _lines(Option.WHERE, "A column and the value to keep, one to a line, such as “trial_type = rating”.")
    values = _lines(Option.VALUE, "One to a line, such as “Surely human = 4”, “yes = bot” or “99 = NA” for no answer.")
    rename = _lines(Option.RENAME, "The name in the file and the name to use, one to a line, such as “Adda = Ada”.")
    encoding = forms.CharField(
        label=Option.ENCODING.label, required=False, help_text="Only if letters are garbled. For example shift_jis."
    )
    mapping_file = forms.FileField(
        label="A file of saved choices",
        required=False,
        help_text="From “Save these choices for another file”. It fills in this page when you update the preview.",
    )
    #: What a saved mapping says of sheets and columns. It names them as no field can, so each preview hands it on.
    mapping = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: QueryDict, mapping_file: "UploadedFile[Any] | None" = None) -> None:
        data = data.copy()
        self._mapping_file = mapping_file
        if "forget_mapping" in data:
            data["mapping"] = ""
        # What was chosen for one sheet's columns and players says nothing of another's.
        if data.get("sheet", "") != data.get("shown_sheet", ""):
            for name in [name for name in data if name.startswith("column-") or name == "humans"]:
                del data[name]
        super().__init__(data)
        self.posted = data

    def options(self, detected: Sequence[int] = ()) -> ReadOptions:
        """The reader's options. `detected` has the players' columns that the reader found, to which chosen ones add."""
        saved = self._saved_options()
        text = {name: str(self.posted.get(name, "")).strip() for name in self.fields}
        lines = {name: [line.strip() for line in text[name].splitlines() if line.strip()] for name in text}
        uses = self._chosen_uses()
        players = [column for column, use in uses.items() if use == A_PLAYER]
        if not saved.players:
            players += [column for place in detected if (column := f"#{place + 1}") not in uses]
        humans = self.posted.getlist("humans")
        if humans and text["no_humans"]:
            raise InputError("Some players are ticked as human, and so is “None of the players”. Untick one.")
        given: dict[str, Any] = {name: text[name] or None for name in ("measure", "scale", "encoding")}
        chosen = ReadOptions(
            sheets=(str(self.posted["sheet"]),) if text["sheet"] else (),
            columns=_by_role(uses | ({EACH_ROW: "judge"} if text["each_row"] else {})),
            players=dict.fromkeys(players, ""),
            questions=tuple(lines["questions"]),
            ignore=tuple(column for column, use in uses.items() if use == NOT_READ),
            humans=tuple(humans) if humans or text["no_humans"] else None,
            values=parse_pairs(lines["values"], Option.VALUE, "Surely human = 4"),
            rename=parse_pairs(lines["rename"], Option.RENAME, "Adda = Ada"),
            where=parse_conditions(lines["where"], Option.WHERE),
            scales=parse_scales(lines["scales"]),
            scores=parse_conditions(lines["scores"], Option.SCORE, "impression = decides, slips"),
            humanness=tuple(lines["humanness"]),
            **given,
        )
        return mappings.combined(saved, chosen)

    def _saved_options(self) -> ReadOptions:
        if upload := self._mapping_file:
            self._mapping_file = None
            self._fill_in(mappings.from_json(upload.read(mappings.MAX_BYTES + 1), str(upload.name)))
        return mappings.from_json(str(self.posted.get("mapping") or "{}"), "The mapping")

    def _fill_in(self, saved: ReadOptions) -> None:
        """Show a mapping's choices in their fields, where they can be changed."""
        given = mappings.given(saved)
        if saved.humans is not None:
            self.posted.setlist("humans", list(given.pop("humans")))
            self.posted["no_humans"] = "" if saved.humans else "on"
        for name in given.keys() & self.fields.keys():
            self.posted[name] = "\n".join(mappings.as_texts(given.pop(name)))
        self.posted["mapping"] = mappings.to_json(ReadOptions(**given)).decode()

    def choices_to_keep(self) -> str:
        """The choices as a query string, from which the page can be shown again."""
        kept = self.posted.copy()
        for name in [name for name in kept if not (name in (*self.fields, "replaces") or name.startswith("column-"))]:
            del kept[name]
        kept["shown_sheet"] = str(kept.get("sheet", ""))
        return kept.urlencode()

    def mapping_in_use(self) -> list[str]:
        """What the saved mapping says that no field shows."""
        try:
            saved = self._saved_options()
        except InputError:
            return []
        return [
            *(f"The sheet “{sheet}” is read." for sheet in saved.sheets),
            *(
                f"{Option.EACH_ROW.label}." if column == EACH_ROW else f"“{column}” is read as {role_name(role)}."
                for role, column in saved.columns.items()
            ),
            *(f"“{column}” holds the answers on {name or 'one player'}." for column, name in saved.players.items()),
            *(f"“{column}” is ignored." for column in saved.ignore),
        ]

    def suggest(self, roles: Mapping[int | str, str]) -> None:
        """Fill in guesses, which count only once the analyst has sent them back."""
        for column, role in roles.items():
            if isinstance(column, int):
                self.posted[f"column-{column + 1}"] = role
            else:
                self.posted["each_row"] = "on"

    @property
    def field_groups(self) -> list[FieldGroup]:
        """A group stays open while any of its fields is in use."""
        return [
            FieldGroup(heading, names, is_folded=not any(str(self.posted.get(name, "")).strip() for name in names))
            for heading, names in self._GROUPS.items()
        ]

    def fit_to(self, preview: "Preview", rating: Measure) -> None:
        """Offer the sheets and players that the file turned out to have, and no field that is of no use."""
        own = [line.partition("=")[0].strip() for line in str(self.posted.get("scales", "")).splitlines()]
        self._offer("measure", [*_MEASURES, *_same([key for key in own if key and key not in dict(_MEASURES)])])
        sheets = list(dict.fromkeys([*preview.sheets, *filter(None, self.posted.getlist("sheet"))]))
        self._offer(
            "sheet",
            [("", "The one that holds judgements"), *_same(sheets)] if len(sheets) > 1 or self["sheet"].data else [],
        )
        self._offer("humans", _same(list(dict.fromkeys([*preview.without_kind, *self.posted.getlist("humans")]))))
        if "humans" not in self.fields and not self["no_humans"].data:
            del self.fields["no_humans"]
        self.fields["scale"].help_text = (
            "The number for a bot, then the number for a human, such as 1-5 or 7-1. If you leave this empty and the "
            f"file does not say, it is the study's own: {rating.ends[0]}-{rating.ends[1]}."
        )

    def column_choices(self, preview: "Preview") -> list[forms.BoundField]:
        """The choice above each column. Its first entry is what was detected, and leaves the reader to decide."""
        above = forms.Form(self.posted)
        uses = _uses({*self._chosen_uses().values(), *(column.use for column in preview.columns)})
        for number, column in enumerate(preview.columns[:MAX_COLUMNS_SHOWN], start=1):
            name = f"column-{number}"
            detected = "Detect it" if self.posted.get(name) else _label_of(column.use, is_settled=bool(preview.layout))
            above.fields[name] = forms.ChoiceField(
                required=False,
                choices=[("", detected), *uses],
                widget=forms.Select({"aria-label": f"Read column {number}, {column.heading}, as"}),
            )
        return list(above)

    def _offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        field = self.fields[name]
        if choices and isinstance(field, forms.ChoiceField):
            field.choices = choices
        else:
            del self.fields[name]

    def _chosen_uses(self) -> dict[str, str]:
        uses = {f"#{number}": self.posted.get(f"column-{number}") for number in range(1, MAX_COLUMNS_SHOWN + 1)}
        return {column: str(use) for column, use in uses.items() if use}


def _uses(in_use: set[str]) -> list[tuple[str, Any]]:
    """What a column can be read as, under headings that tell the choices apart."""
    common = {role for roles in _COMMON_ROLES.values() for role in roles}
    comparing = _FIRST_CHOICE_ROLES if in_use.isdisjoint(CHOICE_ROLES) else CHOICE_ROLES

    def group(heading: str, roles: Iterable[str]) -> tuple[str, Any]:
        return heading, [(role, ROLE_LABELS[role]) for role in roles]

    return [
        (NOT_READ, Option.IGNORE.label),
        *(group(heading, roles) for heading, roles in _COMMON_ROLES.items()),
        ("If each player has a column", [(A_PLAYER, Option.PLAYER.label)]),
        group("If each row compares two players", comparing),
        group("Less common", (role for role in ROLES if role not in common)),
    ]


def _label_of(use: str, *, is_settled: bool) -> str:
    if not use:
        return Option.IGNORE.label if is_settled else "Choose…"
    return ROLE_LABELS.get(use) or capfirst(use)


def _same(names: Sequence[str]) -> list[tuple[str, str]]:
    return [(name, name) for name in names]


def _by_role(uses: dict[str, str]) -> dict[str, str]:
    columns: dict[str, str] = {}
    for column, use in uses.items():
        if use not in (A_PLAYER, NOT_READ) and columns.setdefault(use, column) != column:
            if EACH_ROW in (column, columns[use]):
                raise InputError(f"A column is chosen as {role_name(use)}, and {Option.EACH_ROW} is ticked. Keep one.")
            numbers = f"{columns[use].lstrip('#')} and {column.lstrip('#')}"
            raise InputError(f"Columns {numbers} are both chosen as {role_name(use)}. Choose it for one of them.")
    return columns
