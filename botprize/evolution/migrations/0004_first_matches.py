from typing import Any

from django.db import migrations


def add_matches(apps: Any, schema_editor: Any) -> None:
    """Until now every individual had exactly one match, which was stored in its own row."""
    individuals, match = apps.get_model("evolution", "Individual"), apps.get_model("evolution", "Match")
    rows = individuals.objects.order_by("pk").values("pk", "generation", "seed", "leased_until", "result", "fitness")
    match.objects.bulk_create((match(individual_id=row.pop("pk"), **row) for row in rows), batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("evolution", "0003_matches")]

    operations = [migrations.RunPython(add_matches, migrations.RunPython.noop)]
