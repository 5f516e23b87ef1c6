import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("evolution", "0002_expert_language"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="fresh_seeds",
            field=models.PositiveIntegerField(
                default=0,
                help_text="The winner and the first generation then play this many fresh seeds, to measure the gain.",
                validators=[django.core.validators.MaxValueValidator(1000)],
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="last_generation",
            field=models.PositiveIntegerField(
                blank=True,
                help_text="Breeding ends with this generation. Without it, the run goes on until it is ended.",
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(10000),
                ],
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="match_seconds",
            field=models.PositiveIntegerField(
                blank=True,
                help_text="The length of a match. Without it, the game server chooses.",
                null=True,
                validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(600)],
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="matches_each",
            field=models.PositiveIntegerField(
                default=1,
                help_text="The matches that an individual plays in a generation.",
                validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(20)],
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="opponent",
            field=models.CharField(
                blank=True,
                help_text="A bot of the game, such as ice-improved. Blank for the engine's own.",
                max_length=200,
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="play_off_matches",
            field=models.PositiveIntegerField(
                default=0,
                help_text="When breeding ends, each of the best five plays this many more, to decide the winner.",
                validators=[django.core.validators.MaxValueValidator(200)],
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="replays_kept",
            field=models.BooleanField(default=False, help_text="Whether the kept five play in every generation."),
        ),
        migrations.AddField(
            model_name="run",
            name="stage",
            field=models.CharField(
                choices=[("breeding", "Breeding"), ("play-off", "Play Off"), ("measurement", "Measurement")],
                default="breeding",
                editable=False,
                max_length=12,
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="winner",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="evolution.individual",
            ),
        ),
        migrations.AlterField(
            model_name="run",
            name="state",
            field=models.CharField(
                choices=[("evaluating", "Evaluating"), ("reviewing", "Reviewing"), ("finished", "Finished")],
                default="evaluating",
                editable=False,
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="Match",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("generation", models.PositiveIntegerField()),
                (
                    "stage",
                    models.CharField(
                        choices=[("breeding", "Breeding"), ("play-off", "Play Off"), ("measurement", "Measurement")],
                        default="breeding",
                        max_length=12,
                    ),
                ),
                ("seed", models.PositiveBigIntegerField()),
                ("leased_until", models.DateTimeField(blank=True, null=True)),
                ("result", models.JSONField(blank=True, null=True)),
                ("fitness", models.FloatField(blank=True, db_index=True, null=True)),
                (
                    "individual",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="matches", to="evolution.individual"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="individual",
            name="filmed_match",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="evolution.match",
            ),
        ),
    ]
