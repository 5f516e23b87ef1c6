from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0021_paper_consent_and_kept_choices"),
    ]

    operations = [
        migrations.AddField(
            model_name="apitoken",
            name="run_slug",
            field=models.SlugField(blank=True, default="", verbose_name="run"),
        ),
    ]
