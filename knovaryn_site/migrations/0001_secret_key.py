import secrets

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def make_key(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    apps.get_model("knovaryn_site", "SecretKey").objects.create(value=secrets.token_urlsafe(50))


class Migration(migrations.Migration):
    initial = True
    operations = [
        migrations.CreateModel(
            name="SecretKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("value", models.TextField()),
            ],
        ),
        migrations.RunPython(make_key),
    ]
