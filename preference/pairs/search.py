"""Finding pairs by their words, a quoted phrase, their number or their imported id.

Each database's own text index finds whole words, whatever their case and accents. What an index can't tell
is then matched with one regular expression, which both databases read alike.
"""

import re
import unicodedata
from collections import defaultdict
from functools import cache
from itertools import groupby

from django.db import connection
from django.db.models import Q, TextField, Value
from django.db.models.expressions import RawSQL
from django.db.models.functions import Concat
from django.db.models.lookups import Regex

from preference.core.text.words import UNSPACED
from preference.db import sql
from preference.models import PairQuerySet

# A phrase that is still being typed has no closing quotation mark.
TERM = re.compile(r'["“„]([^"“”]*)["”“]?|(\S+)')
NUMBER = re.compile(r"(#|pair #?)?([0-9]{1,18})", re.IGNORECASE)
HAS_UNSPACED = re.compile(f"[{UNSPACED}]")
ACCENTS = "[\u0300-\u036f]"
ALIKE = ("'’", '"“”', "σςΣ")
LONGEST_WORD = 200  # the migration that makes PostgreSQL's `words` cuts them there
FEW = 5000
POSTGRESQL = "SELECT id FROM preference_revision WHERE words @@ lower(%s)::tsquery"
SQLITE = "SELECT rowid FROM preference_search WHERE preference_search MATCH %s"
# With a bare `external_id = %s`, SQLite puts the value in for the column and then can't use the index.
WITH_ID = """SELECT id FROM preference_revision
    WHERE external_id != '' AND substr(external_id, 1, 100) = substr(%s, 1, 100) AND external_id || '' = %s"""


def matching(pairs: PairQuerySet, text: str) -> PairQuerySet:
    """Pairs that have every term, or that the whole text names. A word also matches a longer one's start."""
    terms = [term for phrase, word in TERM.findall(text) if (term := (phrase or word).split())]
    if not terms:
        return pairs
    named = _named(pairs, text.strip().strip('"“”'))
    if named and (number := NUMBER.fullmatch(text.strip())) and number[1]:
        return pairs.filter(revision__in=named)
    # The indexes cut text at spaces and punctuation, and can't cut scripts that have no spaces.
    words = {word: None for term in terms for piece in term for word in _words(piece)}
    if words:
        query, values = _index_query(list(words))
        either = (
            f" UNION ALL SELECT id FROM preference_revision WHERE id IN ({sql.listed(named)})"
            if named
            else ""
        )
        pairs = pairs.filter(revision__in=RawSQL(query + either, [values]))
    if literal := [term for term in terms if len(term) > 1 or _words(term[0]) != term]:
        parts = ("revision__question", Value("\1"), "revision__chosen", Value("\1"), "revision__rejected")
        pattern = "(?s)^" + "".join(f"(?=.*{_pattern(term)})" for term in literal)
        pairs = pairs.filter(
            Q(Regex(Concat(*parts, output_field=TextField()), pattern)) | Q(revision__in=named)
        )
    return pairs


def _named(pairs: PairQuerySet, name: str) -> list[int]:
    """The revisions that have this imported id, or are of the pair with this number."""
    named = [pk for (pk,) in sql.select(WITH_ID, name, name)]
    if number := NUMBER.fullmatch(name):
        named += pairs.filter(pk=number[2]).values_list("revision", flat=True)
    return named


def _words(text: str) -> list[str]:
    if HAS_UNSPACED.search(text):
        return []
    runs = groupby(text, lambda sign: unicodedata.category(sign)[0] in "LNM" and sign != "\ufe0f")
    return ["".join(signs) for is_word, signs in runs if is_word]


def _index_query(words: list[str]) -> tuple[str, object]:
    if connection.vendor == "sqlite":
        return SQLITE, " ".join(f'"{word}"*' for word in words)
    wanted = " & ".join(f"'{_unaccented(word)[:LONGEST_WORD]}':*" for word in words)
    # Asked for one page, PostgreSQL overrates a rare word and reads every row instead of the index.
    found = sql.select(f"WITH found AS MATERIALIZED ({POSTGRESQL}) SELECT id FROM found LIMIT {FEW}", wanted)
    if len(found) == FEW:
        return POSTGRESQL, wanted
    return "SELECT unnest(%s::bigint[])", [pk for (pk,) in found]


def _unaccented(text: str) -> str:
    """Latin letters only: in other scripts, a mark makes another letter."""
    bare = re.sub(f"(?<=[A-Za-z]){ACCENTS}+", "", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare)


def _pattern(term: list[str]) -> str:
    return "[\\s\xa0]+".join("".join(map(_any_form, piece)) for piece in term)


@cache
def _any_form(sign: str) -> str:
    """The databases differ in what they fold, so the pattern lists each case and accent."""
    if accented := _accented_letters().get(_unaccented(sign).lower()):
        return f"[{accented}]{ACCENTS}*"
    cases = "".join(form for form in {sign, sign.lower(), sign.upper()} if len(form) == 1)
    forms = next((forms for forms in ALIKE if sign in forms), cases)
    return f"[{forms}]" if len(forms) > 1 else f"{ACCENTS}*" if re.match(ACCENTS, sign) else re.escape(sign)


@cache
def _accented_letters() -> dict[str, str]:
    forms = defaultdict[str, str](str)
    for letter in map(chr, [*range(0x41, 0x250), *range(0x1E00, 0x1F00)]):
        if (bare := _unaccented(letter).lower()).isascii() and bare.isalpha():
            forms[bare] += letter
    return dict(forms)


def merge_segments(added: int) -> None:
    """After revisions were added. Left to itself, SQLite merges in rare long steps, for which votes wait."""
    if added > 1 and connection.vendor == "sqlite":
        pages = 4 + added // 4  # more than that many revisions make necessary
        sql.select("INSERT INTO preference_search (preference_search, rank) VALUES ('merge', %s)", pages)


def forget_deleted_text() -> None:
    """SQLite keeps deleted words in the index's old segments and deleted rows in its log."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("INSERT INTO preference_search (preference_search) VALUES ('optimize')")
            if not connection.in_atomic_block:
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
