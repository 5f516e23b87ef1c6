import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0018_designs_and_pilots"),
    ]

    operations = [
        migrations.CreateModel(
            name="Choice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("outcome", models.CharField(choices=[("a", "A"), ("b", "B"), ("tie", "Tie")], max_length=3)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="match",
            name="match_fits_its_kind",
        ),
        migrations.AddField(
            model_name="ballotquestion",
            name="ties",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="seat",
            name="clip_name",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AlterField(
            model_name="match",
            name="kind",
            field=models.CharField(
                choices=[("live", "Live"), ("imported", "Imported"), ("clip", "Clip"), ("trial", "Trial")],
                default="live",
                max_length=20,
            ),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("kind", "live"), ("round__isnull", False), ("source", None)),
                    models.Q(("kind", "imported"), ("round", None), ("source__isnull", False)),
                    models.Q(("kind__in", ["clip", "trial"]), ("round", None), ("source", None)),
                    _connector="OR",
                ),
                name="match_fits_its_kind",
            ),
        ),
        migrations.AddField(
            model_name="choice",
            name="a",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="judging.seat"),
        ),
        migrations.AddField(
            model_name="choice",
            name="b",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="judging.seat"),
        ),
        migrations.AddField(
            model_name="choice",
            name="ballot",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="choices", to="judging.ballot"
            ),
        ),
    ]
