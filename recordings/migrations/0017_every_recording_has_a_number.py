from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("recordings", "0016_number_earlier_recordings")]

    operations = [
        migrations.AlterField("recording", "number", models.PositiveIntegerField(editable=False)),
        migrations.AddConstraint(
            "recording", models.UniqueConstraint(fields=("study", "number"), name="recording_number_once_a_study")
        ),
    ]
