"""Agreement between each two coders of a study, from their own tags and not from any settlement."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from django.contrib.auth.models import User

from analysis.stats.coders import Agreement, cohens_kappa
from judging.models import Study
from recordings.domain import disputes, outcomes
from recordings.domain.outcomes import Label
from recordings.models import Factor

Readings = Sequence[Sequence[Label]]


def agreement_by_pair(study: Study) -> list[tuple[str, list[tuple[str, Agreement]]]]:
    """For each pair of coders, a row for each factor, then for the polarity and the player."""
    names: dict[int | None, str] = dict(User.objects.values_list("pk", "username"))
    shared: defaultdict[str, list[Readings]] = defaultdict(list)
    for utterance in disputes.coded_twice(study):
        given = {
            names.get(c.coder_id, "simulated"): outcomes.labels_of(c.tags.all()) for c in outcomes.readings(utterance)
        }
        for one, other in combinations(sorted(given), 2):
            shared[f"{one} and {other}"].append((given[one], given[other]))
    factors = list(study.factors.all())
    return [(pair, list(_rows(units, factors))) for pair, units in sorted(shared.items())]


def _rows(units: list[Readings], factors: list[Factor]) -> Iterator[tuple[str, Agreement]]:
    for factor in factors:
        used = [[any(label.factor == factor.key for label in labels) for labels in unit] for unit in units]
        yield factor.name, cohens_kappa([(one, other) for one, other in used])
    if both_tagged := [unit for unit in units if all(unit)]:
        for name, field in ("Polarity", "polarity"), ("Player", "target"):
            given = [[frozenset(getattr(label, field) for label in labels) for labels in unit] for unit in both_tagged]
            yield f"{name}, where both gave a tag", cohens_kappa([(one, other) for one, other in given])
