"""The numbers by which people name recordings, as in "Recording 412"."""

import random

from django.db import IntegrityError, models, transaction

from judging.models import Study

#: A number is drawn from the first range that still has room, so that it stays short enough to say.
_RANGES = [range(1, 1000), *(range(10**digits, 10 ** (digits + 1)) for digits in range(3, 9))]
#: For each number that is wanted, this many are tried in a range before the next range is used.
_TRIES = 12


class RecordingNumber(models.Model):
    """A number that a study has given out. It outlives its recording, so that it never names another."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="+", db_index=False)
    number = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="number_issued_once_a_study")]

    def __str__(self) -> str:
        return str(self.number)


@transaction.atomic(savepoint=False)
def issue_numbers(study_id: int, count: int) -> list[int]:
    """Draw unused numbers by lot. Counting up would tell a coder a recording's round, and so perhaps its players."""
    while True:
        numbers = _unused(study_id, count)
        try:
            with transaction.atomic():
                RecordingNumber.objects.bulk_create(RecordingNumber(study_id=study_id, number=n) for n in numbers)
        except IntegrityError:
            # A recording that arrived at the same moment drew one of them too.
            continue
        return numbers


def _unused(study_id: int, count: int) -> list[int]:
    unused: list[int] = []
    for numbers in _RANGES:
        drawn = random.SystemRandom().sample(numbers, min(len(numbers), _TRIES * count))
        taken = set(RecordingNumber.objects.filter(study=study_id, number__in=drawn).values_list("number", flat=True))
        unused += [number for number in drawn if number not in taken]
        if len(unused) >= count:
            break
    return unused[:count]
