from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("recordings", "0012_crowd_settings_become_questions"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="crowd",
            name="confidence",
        ),
        migrations.RemoveField(
            model_name="crowd",
            name="rating",
        ),
        migrations.RemoveField(
            model_name="crowd",
            name="reason",
        ),
        migrations.AlterField(
            model_name="viewing",
            name="confidence",
            field=models.SmallIntegerField(blank=True, null=True),
        ),
    ]
