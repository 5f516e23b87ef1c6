from typing import Any

from django.db import migrations, models


class AddFieldIfMissing(migrations.AddField):
    """Some databases, the first format's samples among them, got this column with migration 0004."""

    def database_forwards(self, app_label: str, schema_editor: Any, from_state: Any, to_state: Any) -> None:
        connection = schema_editor.connection
        with connection.cursor() as cursor:
            columns = connection.introspection.get_table_description(cursor, f"{app_label}_{self.model_name}")
        if self.name not in {column.name for column in columns}:
            super().database_forwards(app_label, schema_editor, from_state, to_state)


class Migration(migrations.Migration):
    dependencies = [("judging", "0005_arriving_studies")]

    operations = [
        AddFieldIfMissing(model_name="hit", name="came_after_close", field=models.BooleanField(default=False)),
    ]
