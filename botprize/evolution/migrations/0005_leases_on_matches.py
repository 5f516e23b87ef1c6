from django.db import migrations


class Migration(migrations.Migration):
    """Apart from the one before, because PostgreSQL cannot alter a table while checks on new rows are pending."""

    dependencies = [("evolution", "0004_first_matches")]

    operations = [migrations.RemoveField(model_name="individual", name="leased_until")]
