"""The text index behind `preference.search`.

On SQLite, a later migration that rebuilds the revision table drops these triggers, and must make them again.
"""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

STATEMENTS = {
    "sqlite": [
        """CREATE VIRTUAL TABLE preference_search USING fts5(
            question, chosen, rejected, content='preference_revision', content_rowid='id',
            detail=none, columnsize=0)""",
        """CREATE TRIGGER preference_search_add AFTER INSERT ON preference_revision BEGIN
            INSERT INTO preference_search (rowid, question, chosen, rejected)
            VALUES (new.id, new.question, new.chosen, new.rejected); END""",
        """CREATE TRIGGER preference_search_remove AFTER DELETE ON preference_revision BEGIN
            INSERT INTO preference_search (preference_search, rowid, question, chosen, rejected)
            VALUES ('delete', old.id, old.question, old.chosen, old.rejected); END""",
    ],
    "postgresql": [
        """CREATE INDEX preference_search ON preference_revision USING gin (to_tsvector('simple', regexp_replace(
            left(question || ' ' || chosen || ' ' || rejected, 200000), '[[:punct:]]+', ' ', 'g')))""",
    ],
}


def create_index(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("preference", "0001_initial")]
    operations = [migrations.RunPython(create_index)]
