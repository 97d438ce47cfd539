"""PostgreSQL keeps each revision's words in a column, so that no search cuts a text into words again."""

import unicodedata
from itertools import groupby

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

# Several times as fast as to_tsvector. The index takes no word of thousands of bytes, so long ones are cut.
WORDS = r"""CREATE OR REPLACE FUNCTION preference_words(text) RETURNS tsvector LANGUAGE plpgsql IMMUTABLE AS $$
    DECLARE words text := regexp_replace(left($1, 200000), '[SEPARATORS]+', ' ', 'g');
    BEGIN
        IF octet_length(words) > length(words) THEN
            words := normalize(
                regexp_replace(normalize(words, NFD), '([A-Za-z])[\u0300-\u036f]+', '\1', 'g'), NFC);
        END IF;
        IF words ~ '[^ ]{201}' THEN
            words := regexp_replace(words, '([^ ]{200})[^ ]+', '\1', 'g');
        END IF;
        RETURN array_to_tsvector(array_remove(string_to_array(lower(words), ' '), ''));
    END $$"""
COLUMN = [
    # Compressing rows of the usual size would take longer than storing them.
    "ALTER TABLE preference_revision SET (toast_tuple_target = 8160)",
    """ALTER TABLE preference_revision ADD COLUMN words tsvector
        GENERATED ALWAYS AS (preference_words(question || ' ' || chosen || ' ' || rejected)) STORED""",
    "CREATE INDEX preference_search ON preference_revision USING gin (words) WITH (gin_pending_list_limit = 1024)",
]


def separators() -> str:
    """Listed, since what [[:punct:]] holds depends on the database's locale."""

    def separates(code: int) -> bool:
        category = unicodedata.category(chr(code))
        return code != 0x20 and (category[0] in "PSZ" or category in ("Cc", "Cf") or code == 0xFE0F)

    runs = [list(codes) for wanted, codes in groupby(range(1, 0x20000), separates) if wanted]
    return "".join(f"\\U{run[0]:08x}-\\U{run[-1]:08x}" for run in runs)


def store_words(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    if editor.connection.vendor == "postgresql":
        for statement in (WORDS.replace("SEPARATORS", separators()), *COLUMN):
            editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("preference", "0016_calls_answered")]
    operations = [migrations.RunPython(store_words)]
