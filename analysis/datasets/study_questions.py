"""What a study asked, as its reports and exports need it."""

from dataclasses import fields, replace

from judging.domain.voting import ballot_questions
from judging.measures import STANDARD_MEASURES, AnswerType, Measure
from judging.models import Study
from judging.questions.specs import REASON, About, QuestionSpec


def worded_measures(study: Study) -> dict[str, Measure]:
    """The measures of the judgement table. Imported answers were asked elsewhere, so they get no ballot's wording."""
    held = set(study.matches.order_by().values_list("kind", flat=True).distinct())
    judged = [question for question in ballot_questions.questions_of(study) if question.is_judgement]
    unworded = {question.key: replace(_measure(question), text="", low_label="", high_label="") for question in judged}
    worded = {question.key: _measure(question) for question in reversed(judged) if question.ballot in held}
    return STANDARD_MEASURES | unworded | worded


def other_questions(study: Study) -> tuple[QuestionSpec, ...]:
    asked = ballot_questions.questions_of(study)
    others = (each for each in asked if not (each.is_judgement or each.is_forced_choice))
    return tuple(with_end_labels(each) for each in others if each.type != AnswerType.TEXT)


def asks_reasons_by_player(study: Study) -> bool:
    return any(each.key == REASON and each.about == About.PLAYER for each in ballot_questions.questions_of(study))


def with_end_labels(question: QuestionSpec) -> QuestionSpec:
    labels = question.labels
    return replace(question, low_label=labels[0], high_label=labels[-1]) if labels else question


def _measure(question: QuestionSpec) -> Measure:
    labelled = with_end_labels(question)
    return Measure(**{field.name: getattr(labelled, field.name) for field in fields(Measure)})
