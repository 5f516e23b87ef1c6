from dataclasses import fields

from django.db import models

from judging.measures import MAX_KEY, AnswerType
from judging.models.studies import Study
from judging.questions.fields import MAX_LABEL, MAX_WORDING
from judging.questions.specs import About, BallotKind, QuestionSpec


class BallotQuestion(models.Model):
    """A stored `QuestionSpec`, which explains the fields. A study with no rows asks its protocol's questions."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="ballot_questions", db_index=False)
    position = models.PositiveSmallIntegerField()
    ballot = models.CharField(max_length=10)
    key = models.CharField(max_length=MAX_KEY)
    type = models.CharField(max_length=10)
    text = models.CharField(max_length=MAX_WORDING, blank=True)
    about = models.CharField(max_length=10)
    required = models.BooleanField()
    cant_tell = models.BooleanField()
    ties = models.BooleanField(default=False)
    low = models.SmallIntegerField()
    high = models.SmallIntegerField()
    low_label = models.CharField(max_length=MAX_LABEL, blank=True)
    high_label = models.CharField(max_length=MAX_LABEL, blank=True)
    labels = models.JSONField(default=list, blank=True)
    options = models.JSONField(default=list, blank=True)
    humanness = models.BooleanField()
    score = models.CharField(max_length=MAX_KEY, blank=True)
    reversed = models.BooleanField()

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["study", "ballot", "key"], name="question_key_once_a_ballot")]

    def __str__(self) -> str:
        return self.key

    @property
    def spec(self) -> QuestionSpec:
        stored = {field.name: getattr(self, field.name) for field in fields(QuestionSpec)}
        stored |= {"type": AnswerType(self.type), "about": About(self.about), "ballot": BallotKind(self.ballot)}
        stored |= {"labels": tuple(self.labels), "options": tuple(self.options)}
        return QuestionSpec(**stored)
