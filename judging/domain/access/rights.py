"""What each role may do in its study."""

from enum import StrEnum

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet

from judging.domain.actors import GAME, Actor
from judging.models import Membership, Study


class Right(StrEnum):
    ORGANISE = "organise"
    #: See who plays where, run the rounds and enter paper ballots. It shows no stored answer.
    RUN = "run"
    #: Read reports and the judgement table, which a sealed study gives under pseudonyms.
    ANALYSE = "analyse"
    #: Read what has no pseudonymous form, such as clips and transcripts.
    INSPECT = "inspect"
    #: Bring in data from elsewhere, and take it out again: files of judgements, and game logs.
    IMPORT = "import"
    CODE = "code"
    #: Read the matches, and send what happened in them.
    REPORT_PLAY = "report_play"


_GRANTED = {
    Membership.Role.ORGANISER: frozenset(Right),
    Membership.Role.ANALYST: frozenset({Right.ANALYSE, Right.INSPECT, Right.IMPORT}),
    Membership.Role.CODER: frozenset({Right.CODE}),
    Membership.Role.CREW: frozenset({Right.RUN}),
    GAME: frozenset({Right.REPORT_PLAY}),
}
#: These rights show real names, so in a sealed study only organisers have them.
_SHOWING_NAMES = frozenset({Right.INSPECT, Right.IMPORT})


def rights_in(study: Study, actor: Actor) -> frozenset[Right]:
    granted = frozenset(Right) if actor.organises else _GRANTED.get(actor.roles.get(study.pk, ""), frozenset())
    return granted - _SHOWING_NAMES if study.is_under_seal and Right.ORGANISE not in granted else granted


def require(study: Study, *any_of: Right, by: Actor) -> None:
    if rights_in(study, by).isdisjoint(any_of):
        raise PermissionDenied("Your role in this study does not allow this.")


def may_add_studies(actor: Actor) -> bool:
    accounts = User.objects.filter(pk=actor.user_id or 0)
    return actor.organises or any(user.has_perm("judging.add_study") for user in accounts)


def studies_of(actor: Actor, *any_of: Right) -> QuerySet[Study]:
    """The studies in which the actor has one of these rights or, with none named, any role."""
    if actor.organises:
        return Study.objects.all()
    ids = [study for study, role in actor.roles.items() if not _GRANTED[role].isdisjoint(any_of or Right)]
    return Study.objects.filter(pk__in=ids)
