"""The form for one question of a ballot. It has only the fields of the question's type."""

from typing import Any

from django import forms
from django.http import QueryDict

from judging.field_groups import FieldGroup
from judging.measures import MAX_KEY, STANDARD_MEASURES, AnswerType
from judging.questions.fields import FIELDS_OF_TYPE, MAX_LABEL, MAX_WORDING, QuestionError, fields_of, read_question
from judging.questions.specs import CHOICE, About, BallotKind, QuestionSpec

TYPE_NAMES = {
    AnswerType.SCALE: "A scale",
    AnswerType.SLIDER: "A slider",
    AnswerType.VOTE: "A vote: human or bot",
    AnswerType.OPTIONS: "One of some options",
    AnswerType.TEXT: "Text",
}
#: Offered only where a ballot can compare its players.
CHOICE_NAMES = {AnswerType.CHOICE: "A pick of one player", AnswerType.RANKING: "A ranking"}
_FIRST_VALUES: dict[AnswerType, dict[str, Any]] = {
    AnswerType.VOTE: {"humanness": True},
    AnswerType.SCALE: {"low": 1, "high": 7},
    AnswerType.SLIDER: {"low": 0, "high": 100},
}
_ALWAYS = ("text", "key", "about", "required")


class LinesField(forms.CharField):
    widget = forms.Textarea({"rows": 4})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line for line in super().clean(value).splitlines() if line.strip()]


class QuestionForm(forms.Form):
    _RARE = {"Words for every point of the scale": ("labels",), "Scores of several questions": ("score", "reversed")}

    text = forms.CharField(
        label="The question",
        max_length=MAX_WORDING,
        widget=forms.TextInput({"size": 70}),
        help_text="As participants will read it, such as “How well did this player aim?”",
    )
    key = forms.CharField(
        label="Short name",
        max_length=MAX_KEY,
        help_text="Its key in exports and reports, such as “aim”. Participants do not see it. "
        "Use “rating” for your main rating of humanness, “confidence” for how sure they are, and “reason” for why.",
    )
    about = forms.ChoiceField(
        label="It is asked",
        choices=[(About.PLAYER, "About each player"), (About.MATCH, "Once, about the whole match or clip")],
        widget=forms.RadioSelect,
    )
    low = forms.IntegerField(label="Lowest number")
    low_label = forms.CharField(
        label="What the lowest number means", help_text="Such as “Very badly”.", required=False, max_length=MAX_LABEL
    )
    high = forms.IntegerField(label="Highest number")
    high_label = forms.CharField(
        label="What the highest number means", help_text="Such as “Very well”.", required=False, max_length=MAX_LABEL
    )
    labels = LinesField(
        label="The words",
        required=False,
        help_text="One to a line, from the lowest number up. Leave this empty to show numbers alone.",
    )
    options = LinesField(label="Options", help_text="One to a line, such as “Its aim”, then “Its movement”.")
    required = forms.BooleanField(label="It must be answered", required=False)
    cant_tell = forms.BooleanField(
        label="Offer “Can't tell”", required=False, help_text="Such an answer is counted, and left out of the scores."
    )
    ties = forms.BooleanField(
        label="Allow ties",
        required=False,
        help_text="A tie counts as half a win, which makes it easier for a bot to pass.",
    )
    humanness = forms.BooleanField(
        label="It measures how human the player seems",
        required=False,
        help_text="Each bot is then set against the humans, and gets a verdict.",
    )
    score = forms.CharField(
        label="Average it into a score called",
        required=False,
        max_length=MAX_KEY,
        help_text="Give several questions the same name here, such as “likeability”. "
        "The report then gives their mean, and how well they agree (Cronbach's alpha).",
    )
    reversed = forms.BooleanField(
        label="It counts backwards",
        required=False,
        help_text="Tick this if a high number means less, as “It moved like a robot” does in a score of humanness.",
    )

    def __init__(
        self, data: QueryDict | None, ballot: BallotKind, type_: AnswerType, earlier: QuestionSpec | None
    ) -> None:
        initial = {"about": About.PLAYER, "required": type_ != AnswerType.TEXT, **_FIRST_VALUES.get(type_, {})}
        super().__init__(data, initial=initial | (fields_of(earlier) if earlier else {}))
        self._fixed: dict[str, Any] = {"ballot": ballot, "type": type_}
        names = {*_ALWAYS, *FIELDS_OF_TYPE[type_]}
        if type_ in CHOICE_NAMES:
            self._fixed["key"] = CHOICE
            names -= {"key", "about"}
        self.fields = {name: field for name, field in self.fields.items() if name in names}

    @property
    def field_groups(self) -> list[FieldGroup]:
        """Rare settings are folded away, unless the question uses them."""
        return [
            FieldGroup(heading, names, is_folded=not any(self[name].value() for name in names if name in self.fields))
            for heading, names in self._RARE.items()
        ]

    def clean(self) -> None:
        if self.errors:
            return
        given = self.cleaned_data | self._fixed
        given["key"] = given["key"].lower()
        if given["key"] in STANDARD_MEASURES:
            given.pop("humanness", None)
        try:
            self.question = read_question(given, [given["ballot"]])
        except QuestionError as error:
            is_shown = error.field in self.fields
            self.add_error(error.field if is_shown else None, f"{'This' if is_shown else 'The type'} {error.problem}.")
