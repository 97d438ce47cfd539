"""SQLite's text index merges its segments in `search.merge_segments`, or once a level has 32."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

SETTINGS = {"automerge": 0, "usermerge": 8, "crisismerge": 32}


def configure(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    if editor.connection.vendor == "sqlite":
        for setting in SETTINGS.items():
            editor.execute("INSERT INTO preference_search (preference_search, rank) VALUES (%s, %s)", setting)


class Migration(migrations.Migration):
    dependencies = [("preference", "0018_presence_and_indexes")]
    operations = [migrations.RunPython(configure)]
