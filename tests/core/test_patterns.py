import re

import pytest

from preference.core.text.patterns import ScreenedPatterns

PATTERNS = {
    "behind": r"(?<!expense )\bclaims?\b",
    "ahead": r"\bread(?! (?:the|this)\b)",
    "any script": r"\bперио\w+|\bcaf\w\b",
    "end": r"\bso\.$",
}


@pytest.mark.parametrize(
    "text",
    ["he claims", "expense claims", "read 5", "read the text", "a café", "период", "éclaims", "so.\n", ""],
)
def test_screened_patterns_find_what_python_finds(text):
    expected = [name for name, pattern in PATTERNS.items() if re.search(pattern, text)]
    assert ScreenedPatterns(PATTERNS).found_in(text) == expected
