import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Endpoint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=80, unique=True)),
                ("url", models.TextField()),
                ("model", models.TextField()),
                ("key_env", models.CharField(blank=True, max_length=200)),
            ],
        ),
        migrations.CreateModel(
            name="Pair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.BigIntegerField()),
                ("identity", models.BigIntegerField()),
                ("fingerprint", models.BigIntegerField()),
                ("source", models.BigIntegerField()),
                ("split", models.CharField(blank=True, max_length=10)),
                ("is_counterweight", models.BooleanField(default=False)),
                ("defect", models.CharField(blank=True, max_length=30)),
                ("margin", models.CharField(blank=True, max_length=10)),
                ("flags", models.IntegerField(default=0)),
                ("length_ratio", models.FloatField(null=True)),
                ("artifact_resistance", models.FloatField(null=True)),
                ("preference_signal", models.FloatField(null=True)),
                ("majority_agrees", models.BooleanField(default=False)),
                ("hint", models.FloatField(default=0.5)),
                ("ruling", models.CharField(blank=True, max_length=10)),
                ("cleared", models.IntegerField(default=0)),
                ("gold", models.BooleanField(default=False)),
                ("audit_result", models.CharField(blank=True, max_length=5)),
                ("state", models.CharField(default="checking", max_length=10)),
                ("reasons", models.IntegerField(default=0)),
                ("priority", models.IntegerField(default=0)),
                ("seats", models.IntegerField(default=0)),
                ("taken", models.IntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=80, unique=True)),
                ("policy_values", models.JSONField()),
                ("guidelines", models.TextField(blank=True)),
                ("allowed_values", models.JSONField(default=list)),
                ("split_sizes", models.JSONField(default=dict)),
                ("deleting", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200, unique=True)),
                ("slots", models.IntegerField()),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("title", models.TextField()),
                ("language", models.CharField(max_length=8)),
                ("file_hash", models.CharField(db_index=True, max_length=64)),
                ("text_hash", models.CharField(max_length=64)),
                ("size", models.IntegerField()),
                ("span_count", models.IntegerField()),
                ("withdrawn", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("text", models.TextField()),
                (
                    "replaced_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="preference.document",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="documents",
                        to="preference.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("external_id", models.TextField(blank=True)),
                ("group", models.TextField(blank=True)),
                ("open_book", models.BooleanField()),
                ("question", models.TextField()),
                ("chosen", models.TextField()),
                ("rejected", models.TextField()),
                ("turns", models.JSONField(null=True)),
                ("passages", models.JSONField(null=True)),
                ("metadata", models.JSONField(null=True)),
                ("note", models.TextField(blank=True)),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "pair",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="revisions",
                        to="preference.pair",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="pair",
            name="document",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pairs",
                to="preference.document",
            ),
        ),
        migrations.AddField(
            model_name="pair",
            name="partner",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="preference.pair",
            ),
        ),
        migrations.AddField(
            model_name="pair",
            name="revision",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="preference.revision",
            ),
        ),
        migrations.AddField(
            model_name="pair",
            name="project",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, to="preference.project"
            ),
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("documents", "Add documents"),
                            ("generate", "Generate"),
                            ("preview", "Preview"),
                            ("import", "Import"),
                            ("judge", "Judge"),
                            ("policy", "Apply policy"),
                            ("selection", "Change a selection"),
                            ("export", "Export"),
                            ("delete", "Delete project"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("paused", "Paused"),
                            ("stopped", "Stopped"),
                            ("failed", "Failed"),
                            ("done", "Done"),
                        ],
                        default="running",
                        max_length=10,
                    ),
                ),
                ("message", models.TextField(blank=True)),
                ("frozen_policy", models.JSONField()),
                ("routing_policy", models.JSONField()),
                ("seed", models.BigIntegerField(default=0)),
                ("judges", models.JSONField(default=list)),
                ("options", models.JSONField(default=dict)),
                ("report", models.JSONField(default=dict)),
                ("model", models.CharField(blank=True, max_length=80)),
                ("steering", models.TextField(blank=True)),
                ("token_budget", models.BigIntegerField(null=True)),
                ("concurrency", models.IntegerField(default=4)),
                ("tokens_used", models.BigIntegerField(default=0)),
                ("attended_until", models.DateTimeField(null=True)),
                ("kept", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="preference.project",
                    ),
                ),
                (
                    "started_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reply",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("request_hash", models.CharField(max_length=64)),
                ("body", models.JSONField(null=True)),
                ("awaited_until", models.DateTimeField(null=True)),
                ("calling", models.BooleanField(default=False)),
                ("most_tokens", models.IntegerField(default=0)),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="replies",
                        to="preference.run",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="pair",
            name="run",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pairs",
                to="preference.run",
            ),
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("running", "Running"),
                            ("held", "Held"),
                            ("failed", "Failed"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("priority", models.IntegerField(default=0)),
                ("attempts", models.IntegerField(default=0)),
                ("failures", models.IntegerField(default=0)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("sent_until", models.DateTimeField(default=django.utils.timezone.now)),
                ("worker", models.CharField(blank=True, max_length=200)),
                ("payload", models.JSONField(default=dict)),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to="preference.run"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Export",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("format", models.CharField(max_length=40)),
                ("summary", models.JSONField()),
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="export",
                        to="preference.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("action", models.CharField(max_length=20)),
                ("state", models.CharField(max_length=10)),
                ("reasons", models.IntegerField()),
                ("note", models.TextField(blank=True)),
                ("before", models.JSONField(null=True)),
                ("created_at", models.DateTimeField()),
                (
                    "by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "pair",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="preference.pair",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="preference.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Span",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.IntegerField()),
                ("end", models.IntegerField()),
                ("kind", models.CharField(max_length=10)),
                ("page", models.IntegerField(null=True)),
                ("split", models.CharField(max_length=10)),
                ("source", models.BigIntegerField()),
                ("pairs", models.IntegerField(default=0)),
                ("heading", models.TextField()),
                ("text", models.TextField()),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="spans",
                        to="preference.document",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Evidence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.IntegerField()),
                ("distractor", models.BooleanField()),
                (
                    "pair",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="evidence",
                        to="preference.pair",
                    ),
                ),
                (
                    "span",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="evidence",
                        to="preference.span",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SplitKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.BigIntegerField()),
                ("split", models.CharField(max_length=10)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="preference.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("size", models.BigIntegerField(default=0)),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="preference.run"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FileChunk",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("data", models.BinaryField()),
                (
                    "file",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chunks",
                        to="preference.storedfile",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("facet", models.CharField(max_length=20)),
                ("value", models.CharField(max_length=40)),
                ("state", models.CharField(max_length=10)),
                ("count", models.BigIntegerField()),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="preference.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="BlindResult",
            fields=[
                (
                    "revision",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="blind_result",
                        serialize=False,
                        to="preference.revision",
                    ),
                ),
                ("upheld", models.BooleanField()),
                ("findings", models.JSONField()),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="preference.run"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="JudgeScore",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("judge", models.CharField(max_length=80)),
                ("signal", models.FloatField(null=True)),
                ("decisive", models.BooleanField()),
                ("inconsistent", models.BooleanField()),
                ("failed", models.BooleanField()),
                ("first_unsupported", models.TextField(blank=True)),
                ("rationale", models.TextField(blank=True)),
                (
                    "revision",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="preference.revision",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("revision", "judge"), name="one_score_a_judge")
                ],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(choices=[("annotator", "Annotator"), ("lead", "Lead")], max_length=10),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="preference.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "user"), name="one_role_a_project")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(fields=("project", "text_hash"), name="one_copy_of_a_text"),
        ),
        migrations.AddIndex(
            model_name="reply",
            index=models.Index(
                condition=models.Q(("awaited_until__isnull", False)),
                fields=["run", "awaited_until"],
                name="awaited_replies",
            ),
        ),
        migrations.AddConstraint(
            model_name="reply",
            constraint=models.UniqueConstraint(fields=("run", "request_hash"), name="one_reply_a_request"),
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(fields=["project", "id", "reasons"], name="pair_project"),
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(fields=["run", "position"], name="pair_position"),
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(fields=["project", "fingerprint"], name="pair_fingerprint"),
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(fields=["project", "state", "id"], name="pair_state"),
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(fields=["project", "defect", "id"], name="pair_defect"),
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(
                condition=models.Q(("document__isnull", False)), fields=["document"], name="pair_document"
            ),
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(
                condition=models.Q(("seats__gt", models.F("taken"))),
                fields=["project", "priority", "id"],
                name="pair_queue",
            ),
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(
                condition=models.Q(("seats__gt", models.F("taken"))),
                fields=["run", "priority", "id"],
                name="pair_run_queue",
            ),
        ),
        migrations.AddIndex(
            model_name="pair",
            index=models.Index(condition=models.Q(("gold", True)), fields=["project"], name="pair_gold"),
        ),
        migrations.AddConstraint(
            model_name="pair",
            constraint=models.UniqueConstraint(fields=("project", "identity"), name="one_pair_an_identity"),
        ),
        migrations.AddConstraint(
            model_name="pair",
            constraint=models.UniqueConstraint(fields=("project", "revision"), name="one_pair_a_revision"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["state", "priority"], name="job_order"),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(
                condition=models.Q(("run__isnull", False)), fields=["run", "id"], name="decision_run"
            ),
        ),
        migrations.AddIndex(
            model_name="span",
            index=models.Index(condition=models.Q(("pairs", 0)), fields=["document"], name="span_unused"),
        ),
        migrations.AddConstraint(
            model_name="splitkey",
            constraint=models.UniqueConstraint(fields=("project", "key"), name="one_split_a_key"),
        ),
        migrations.AddConstraint(
            model_name="tally",
            constraint=models.UniqueConstraint(fields=("run", "facet", "value", "state"), name="one_tally"),
        ),
    ]
