"""This is a migration of its own, because PostgreSQL cannot alter a table in the transaction that changed its rows."""

import random

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def number_recordings(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    recording_model, issued_model = (apps.get_model("recordings", name) for name in ("Recording", "RecordingNumber"))
    recordings = recording_model.objects.using(schema_editor.connection.alias)
    issued = issued_model.objects.using(schema_editor.connection.alias)
    issued.all().delete()
    for study_id in set(recordings.values_list("study", flat=True)):
        own = list(recordings.filter(study=study_id).only("pk"))
        numbers = random.SystemRandom().sample(range(1, max(1000, 2 * len(own))), len(own))
        for recording, number in zip(own, numbers, strict=True):
            recording.number = number
        recordings.bulk_update(own, ["number"], batch_size=300)
        issued.bulk_create(issued_model(study_id=study_id, number=number) for number in numbers)


class Migration(migrations.Migration):
    dependencies = [("recordings", "0015_recording_numbers")]

    operations = [migrations.RunPython(number_recordings, migrations.RunPython.noop)]
