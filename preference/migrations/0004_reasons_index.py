from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("preference", "0003_attendance"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="pair",
            name="pair_project",
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(fields=["project", "id", "reasons"], name="pair_project"),
        ),
    ]
