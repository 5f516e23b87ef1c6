from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0019_side_by_side"),
    ]

    operations = [
        migrations.AddField(
            model_name="import",
            name="knows_sides",
            field=models.BooleanField(default=True),
        ),
    ]
