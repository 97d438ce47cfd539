"""Which language a document is in."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from preference.core.spans import Span

SAMPLED_SPANS = 20
CODE = re.compile(r"`[^`]*`|https?://\S+")


@cache
def _identifier() -> Any:
    from py3langid import langid

    identifier = langid.LanguageIdentifier.from_model_file(langid.MODEL_FILE, norm_probs=True)
    identifier.set_languages([code for code in set(identifier.nb_classes) if len(code) == 2])
    return identifier


def language_of(spans: Sequence[Span]) -> str:
    sample = " ".join(span.text for span in spans[:: len(spans) // SAMPLED_SPANS + 1])
    (language, best), (_, second), *_ = _identifier().rank(CODE.sub(" ", sample))
    return str(language) if best > 1.2 * second else "und"
