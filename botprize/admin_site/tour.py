"""A short tour of the simulated studies that `serve --demo` adds."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.urls import reverse

from judging.domain import links
from judging.domain.contest_day import rounds
from judging.models import Round, Study


@dataclass(frozen=True)
class Stop:
    label: str
    words: str
    path: str


def stops(studies: QuerySet[Study]) -> list[Stop]:
    """The stops that these studies still offer. Some are private links, so pass only studies that one organises."""
    # A real study may have taken one of the slugs, and its links must not be shown.
    demos = {study.slug: study for study in studies.filter(slug__startswith="demo-", simulated=True)}
    found = []
    if contest := demos.get("demo-contest"):
        words = "See how far its rounds have got, and whose ballots are missing."
        found.append(Stop("A contest under way", words, reverse("organise:overview", args=[contest.slug])))
        if due := rounds.owed(contest).filter(match__round__state=Round.State.OPEN).first():
            words = "Rate two opponents as a judge would on a phone, then see your ballot arrive in the contest."
            found.append(Stop("A judge's ballot", words, reverse("judge:home", args=[due.judge.link_token])))
    for slug, label, words in (
        ("demo-clips", "Clips for a crowd", "Watch a player, mark what gives them away, and vote human or bot."),
        ("demo-pairs", "Clips side by side", "Watch two players at once, and pick the more human."),
    ):
        if watched := demos.get(slug):
            found.append(Stop(label, words, reverse("viewer:start", args=[links.crowd_token(watched)])))
    if spoken := demos.get("demo-comparison"):
        words = "Read what judges said aloud, and tag what made a bot seem human."
        found.append(Stop("Remarks to review", words, f"{reverse('review:worklist')}?study={spoken.slug}"))
    if finished := demos.get("demo-free-for-all"):
        words = "See which bots passed for human, and how sure one can be."
        found.append(Stop("A report", words, reverse("analysis:report", args=[finished.slug])))
    return found
