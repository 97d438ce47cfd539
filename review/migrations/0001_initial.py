import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("preference", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Link",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("secret_hash", models.CharField(max_length=64, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[("setup", "Setup"), ("invite", "Invite"), ("reset", "Reset")], max_length=6
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        blank=True, choices=[("annotator", "Annotator"), ("lead", "Lead")], max_length=10
                    ),
                ),
                ("expires_at", models.DateTimeField()),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="preference.project",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token", models.CharField(max_length=32, unique=True)),
                ("flipped", models.BooleanField()),
                (
                    "kind",
                    models.CharField(
                        blank=True,
                        choices=[("", "Plain"), ("audit", "Audit"), ("gold", "Gold")],
                        max_length=5,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("held", "Held"),
                            ("step", "Step"),
                            ("voted", "Voted"),
                            ("passed", "Passed"),
                            ("lapsed", "Lapsed"),
                        ],
                        default="held",
                        max_length=6,
                    ),
                ),
                ("shown_at", models.DateTimeField()),
                ("leased_until", models.DateTimeField(null=True)),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("chosen", "the chosen answer"),
                            ("rejected", "the rejected answer"),
                            ("both_good", "both good"),
                            ("both_bad", "both bad"),
                            ("skip", "skipped"),
                            ("lead", "sent to a lead"),
                            ("edit", "edited"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "blind_verdict",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("chosen", "the chosen answer"),
                            ("rejected", "the rejected answer"),
                            ("both_good", "both good"),
                            ("both_bad", "both bad"),
                            ("skip", "skipped"),
                            ("lead", "sent to a lead"),
                            ("edit", "edited"),
                        ],
                        max_length=10,
                    ),
                ),
                ("revealed", models.BooleanField(default=False)),
                ("asked", models.IntegerField(default=0)),
                ("step", models.CharField(blank=True, max_length=4)),
                ("note", models.TextField(blank=True)),
                ("voted_at", models.DateTimeField(null=True)),
                ("seconds", models.FloatField(null=True)),
                (
                    "pair",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="preference.pair",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="preference.project",
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="preference.revision",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["project", "user", "voted_at"], name="assignment_person"),
                    models.Index(
                        condition=models.Q(("leased_until__isnull", False)),
                        fields=["project", "leased_until"],
                        name="assignment_lease",
                    ),
                ],
                "constraints": [models.UniqueConstraint(fields=("pair", "user"), name="one_vote_a_person")],
            },
        ),
        migrations.CreateModel(
            name="ProbeResult",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("scope", models.BigIntegerField()),
                ("sample_hash", models.BigIntegerField()),
                ("scores", models.JSONField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="preference.project"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "scope"), name="one_probe_a_scope")
                ],
            },
        ),
    ]
