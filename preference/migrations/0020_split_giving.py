"""How many of train's units give pairs is a field, and no longer an entry among the splits' sources."""

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

KEY = "train's that give pairs"


def move_count(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    projects = apps.get_model("preference", "Project").objects.using(editor.connection.alias)
    for pk, sources in list(projects.values_list("pk", "split_sources")):
        giving = len(sources.pop(KEY, ()))
        projects.filter(pk=pk).update(split_giving=giving, split_sources=sources)


class Migration(migrations.Migration):
    dependencies = [("preference", "0019_merge_in_small_steps")]
    operations = [
        migrations.AddField("project", "split_giving", models.IntegerField(default=0)),
        migrations.RunPython(move_count),
    ]
