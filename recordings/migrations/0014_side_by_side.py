import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0019_side_by_side"),
        ("recordings", "0013_without_crowd_question_settings"),
    ]

    operations = [
        migrations.AddField(
            model_name="clip",
            name="scene",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="crowd",
            name="pairing",
            field=models.CharField(
                choices=[
                    ("everyone", "Everyone against everyone"),
                    ("against_humans", "Bots against the humans: one human in every trial"),
                    ("listed", "Only the players whom I list together"),
                ],
                default="everyone",
                max_length=20,
                verbose_name="who meets",
            ),
        ),
        migrations.AddField(
            model_name="crowd",
            name="playback",
            field=models.CharField(
                choices=[("together", "Together, without sound"), ("in_turn", "One at a time, with any sound")],
                default="together",
                max_length=20,
                verbose_name="the clips play",
            ),
        ),
        migrations.AddField(
            model_name="crowd",
            name="trial_size",
            field=models.PositiveIntegerField(
                default=2,
                validators=[django.core.validators.MinValueValidator(2), django.core.validators.MaxValueValidator(6)],
                verbose_name="clips in a trial",
            ),
        ),
        migrations.AddField(
            model_name="viewing",
            name="trial_ms",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.CreateModel(
            name="ListedPlayer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("lineup", models.PositiveIntegerField()),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="judging.participant"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="listed_players", to="judging.study"
                    ),
                ),
            ],
            options={
                "ordering": ["lineup", "pk"],
            },
        ),
        migrations.CreateModel(
            name="TrialClip",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "clip",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="trial_clips", to="recordings.clip"
                    ),
                ),
                (
                    "seat",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="judging.seat"
                    ),
                ),
                (
                    "viewing",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="trial_clips", to="recordings.viewing"
                    ),
                ),
            ],
        ),
    ]
