from django.db import models

from judging.models import Match, Study
from recordings.models.recordings import Part


class Footage(models.Model):
    """An uploaded video, kept as it came: one clip, or a whole match to cut clips from."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="footage")
    file = models.FileField()
    #: The uploaded file's name. It may name a player, so viewers never see it.
    file_name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64)
    for_cutting = models.BooleanField(default=False)
    #: The live match that it shows, if that is known.
    match = models.ForeignKey(Match, models.RESTRICT, null=True, blank=True, related_name="+")
    #: A seekable copy of the picture, in which the organiser chooses where to cut.
    picture = models.FileField(blank=True)
    picture_type = models.CharField(max_length=40, blank=True)
    picture_ms = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.file_name


class Clip(models.Model):
    """The video of a one-seat match, and how it is made from its source."""

    match = models.OneToOneField(Match, models.CASCADE, related_name="clip")
    #: A clip has either `footage` or `part` as its source, or neither once a withdrawal has erased it.
    footage = models.ForeignKey(Footage, models.RESTRICT, null=True, blank=True, related_name="clips")
    part = models.ForeignKey(Part, models.RESTRICT, null=True, blank=True, related_name="clips")
    #: The live match that it was cut from.
    cut_from = models.ForeignKey(Match, models.RESTRICT, null=True, blank=True, related_name="cuts")
    start_ms = models.PositiveIntegerField(default=0)
    end_ms = models.PositiveIntegerField(null=True, blank=True)
    muted = models.BooleanField(default=False)
    #: Left, top, width and height of a black box, as fractions of the finished picture.
    mask = models.JSONField(null=True, blank=True)
    #: Clips are shown side by side only with clips of the same scene, or all with none.
    scene = models.CharField(max_length=200, blank=True)
    #: A practice clip is shown first, and never counted.
    is_practice = models.BooleanField(default=False)
    #: A retired clip is shown to no further viewer. Its votes still count.
    is_retired = models.BooleanField(default=False)
    #: Empty until the worker has made it.
    video = models.FileField(blank=True)
    #: The video's name while its file is missing. It may yet come back, and must then be used or erased.
    lost_video = models.FileField(blank=True)
    duration_ms = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Clip {self.pk}"


class GameLog(models.Model):
    """What happened in a match or a clip, by the game's own account."""

    match = models.OneToOneField(Match, models.CASCADE, related_name="game_log")
    file = models.FileField()
    file_name = models.CharField(max_length=255)
    #: Where in the video the log's time 0 lies. It is negative when the log began first.
    offset_ms = models.BigIntegerField(default=0)
    event_count = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.file_name
