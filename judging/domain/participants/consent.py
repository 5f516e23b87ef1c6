"""What each participant has agreed to. A study with no consent text asks nothing and restricts nothing."""

from functools import cache

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.dispatch import Signal
from django.utils.translation import gettext as _

from botprize.base.errors import StudyError
from judging.domain import actors, audit, studies
from judging.domain.actors import Actor
from judging.domain.validation import require_valid
from judging.models import Consent, ConsentText, Participant, Recorded, Role, Study

MAX_CHANGES = 100
#: Asks higher apps, with `person`, what they record of that participant. A receiver answers a `Recorded`.
ask_what_is_recorded = Signal()


@transaction.atomic
def publish_text(study: Study, text: str, *, by: Actor, also_recorded: str | None = None) -> ConsentText:
    """Add a version, on which everyone is asked afresh. Unless it is given, `also_recorded` stays as it was."""
    studies.lock(study)
    latest = study.consent_texts.last()
    text = text.replace("\r\n", "\n").strip()
    if also_recorded is None:
        also_recorded = latest.also_recorded if latest else Recorded.NOTHING
    if latest and (latest.text, latest.also_recorded) == (text, also_recorded):
        return latest
    number = latest.version + 1 if latest else 1
    version = ConsentText(study=study, version=number, text=text, also_recorded=also_recorded)
    require_valid(version)
    version.save()
    audit.record("consent_text.published", version, study_id=study.pk, by=by, version=version.version)
    return version


def what_is_recorded(person: Participant, text: ConsentText) -> Recorded:
    """What this person must be asked about, as the study is set up now."""
    answers = [str(answer) for _receiver, answer in ask_what_is_recorded.send(Participant, person=person)]
    if person.role == Role.JUDGE and not person.watches_clips:
        answers.append(text.also_recorded)
    return next(each for each in Recorded if all(map(each.covers, answers)))


def text_to_agree_to(person: Participant) -> ConsentText | None:
    """The latest consent text, unless they take part under it and have been asked about all that is recorded."""
    if (text := ConsentText.objects.filter(study=person.study_id).last()) is None:
        return None
    latest = person.consents.last()
    if not (latest and latest.text_id == text.pk and latest.takes_part):
        return text
    was_asked = person.study.closed_at or Recorded(latest.asked_about).covers(what_is_recorded(person, text))
    return None if was_asked else text


def has_agreed(person: Participant) -> bool:
    """Whether they agreed under any version, so that a new text does not cost a judge the ballot in hand."""
    return agreeing(person.study, "takes_part").filter(pk=person.pk).exists()


def has_taken_part(person: Participant) -> bool:
    """Whether they may have given something. That includes answers from before the study had a consent text."""
    answered = person.assignments.filter(ballots__isnull=False)
    return person.consents.filter(takes_part=True).exists() or answered.exists() or person.replies.exists()


def lock_unless_withdrawn(person: Participant) -> None:
    """Lock the person against a withdrawal until the transaction ends, or refuse if they have withdrawn."""
    if not Participant.objects.select_for_update(no_key=True).filter(pk=person.pk, withdrawn_at=None).exists():
        raise StudyError(_("You have withdrawn from this study."))


@transaction.atomic
def record_consent(
    person: Participant,
    version: int,
    *,
    takes_part: bool,
    recorded: bool,
    quoted: bool,
    asked_about: Recorded = Recorded.BOTH,
    entered_by: Actor | None = None,
    replaces: int | None = None,
) -> None:
    """`asked_about` is what the question that `recorded` answers named.

    `entered_by` is the organiser who copies the choices from a signed form. `replaces` is the id of the latest consent
    that they were shown, or 0 for none, so that they cannot overrule an answer that they have not seen.
    """
    lock_unless_withdrawn(person)
    text = ConsentText.objects.filter(study=person.study_id).last()
    if text is None or text.version != version:
        raise StudyError(_("The text has changed. Please read it again."))
    choices = {
        "takes_part": takes_part,
        "recorded": takes_part and recorded and bool(asked_about),
        "asked_about": asked_about,
        "quoted": takes_part and quoted,
        "from_paper": entered_by is not None,
    }
    earlier = list(person.consents.values("text", *choices))
    if earlier and earlier[-1] == {"text": text.pk, **choices}:
        return
    if replaces is not None and replaces != (person.consents.values_list("pk", flat=True).last() or 0):
        raise StudyError(f"“{person.name}” has answered since you opened this form. Check that answer first.")
    if len(earlier) >= MAX_CHANGES:
        raise StudyError(_("These choices have been changed too many times. Please speak to the organiser."))
    consent = Consent.objects.create(participant=person, text=text, **choices)
    action = "consent.entered_from_paper" if entered_by else "consent.recorded"
    audit.record(action, consent, study_id=person.study_id, by=entered_by or actors.for_judge(person), version=version)


def agreeing(study: Study | int, choice: str) -> QuerySet[Participant]:
    """The participants whose latest consent allows `takes_part`, `recorded` (of their voice) or `quoted`."""
    return _agreeing(choice).filter(study=study)


def recordable_with_link(token: str, what: Recorded = Recorded.VOICE) -> int | None:
    """The id of the participant who has this private link, if they may be recorded."""
    return _agreeing("recorded", what).filter(link_token=token).values_list("pk", flat=True).first()


def may_record(person: Participant, what: Recorded = Recorded.VOICE) -> bool:
    return _agreeing("recorded", what).filter(pk=person.pk).exists()


@cache
def _agreeing(choice: str, what: Recorded = Recorded.VOICE) -> QuerySet[Participant]:
    """Built once, since it takes Django longer to build than the database to answer, and judges' pages ask it."""
    allows = Q(**{choice: True})
    if choice == "recorded":
        allows &= Q(asked_about__in=[each for each in Recorded if each.covers(what)])
    latest = Consent.objects.filter(participant=OuterRef("pk")).order_by("-pk").values(allows=allows)[:1]
    asks_nothing = ~Exists(ConsentText.objects.filter(study=OuterRef("study")))
    return Participant.objects.filter(withdrawn_at=None).alias(allows=latest).filter(asks_nothing | Q(allows=True))
