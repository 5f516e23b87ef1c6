import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0015_pending_files_in_storage"),
    ]

    operations = [
        migrations.CreateModel(
            name="BallotAnswer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=30)),
                ("number", models.SmallIntegerField(blank=True, null=True)),
                ("text", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="BallotQuestion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveSmallIntegerField()),
                ("ballot", models.CharField(max_length=10)),
                ("key", models.CharField(max_length=30)),
                ("type", models.CharField(max_length=10)),
                ("text", models.CharField(blank=True, max_length=300)),
                ("about", models.CharField(max_length=10)),
                ("required", models.BooleanField()),
                ("cant_tell", models.BooleanField()),
                ("low", models.SmallIntegerField()),
                ("high", models.SmallIntegerField()),
                ("low_label", models.CharField(blank=True, max_length=100)),
                ("high_label", models.CharField(blank=True, max_length=100)),
                ("labels", models.JSONField(blank=True, default=list)),
                ("options", models.JSONField(blank=True, default=list)),
                ("humanness", models.BooleanField()),
                ("score", models.CharField(blank=True, max_length=30)),
                ("reversed", models.BooleanField()),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.RemoveConstraint(
            model_name="judgement",
            name="value_on_its_scale",
        ),
        migrations.AddField(
            model_name="study",
            name="questions_revision",
            field=models.CharField(blank=True, editable=False, max_length=16),
        ),
        migrations.AlterField(
            model_name="judgement",
            name="measure",
            field=models.CharField(max_length=30),
        ),
        migrations.AlterField(
            model_name="judgement",
            name="value",
            field=models.SmallIntegerField(),
        ),
        migrations.AddConstraint(
            model_name="judgement",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("measure__in", ["fpa", "tpa"]), _negated=True), ("value__in", [0, 1]), _connector="OR"
                ),
                name="vote_is_human_or_bot",
            ),
        ),
        migrations.AddField(
            model_name="ballotanswer",
            name="ballot",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="answers", to="judging.ballot"
            ),
        ),
        migrations.AddField(
            model_name="ballotanswer",
            name="seat",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="answers",
                to="judging.seat",
            ),
        ),
        migrations.AddField(
            model_name="ballotquestion",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="ballot_questions",
                to="judging.study",
            ),
        ),
        migrations.AddConstraint(
            model_name="ballotquestion",
            constraint=models.UniqueConstraint(fields=("study", "ballot", "key"), name="question_key_once_a_ballot"),
        ),
    ]
