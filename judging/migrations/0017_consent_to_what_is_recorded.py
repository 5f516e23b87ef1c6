from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0016_ballot_questions"),
    ]

    operations = [
        migrations.AddField(
            model_name="consent",
            name="asked_about",
            field=models.CharField(
                blank=True,
                choices=[
                    ("", "nothing"),
                    ("voice", "voice"),
                    ("screen", "screen"),
                    ("voice screen", "voice and screen"),
                ],
                default="voice screen",
                max_length=20,
            ),
        ),
        migrations.AddField(
            model_name="consenttext",
            name="also_recorded",
            field=models.CharField(
                blank=True,
                choices=[
                    ("", "nothing"),
                    ("voice", "voice"),
                    ("screen", "screen"),
                    ("voice screen", "voice and screen"),
                ],
                default="voice screen",
                max_length=20,
            ),
        ),
    ]
