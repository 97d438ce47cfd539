"""Secrets and personal data in whatever of a pair an export holds."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from preference.core.filters import passwords
from preference.core.filters.passwords import is_filled_in
from preference.core.filters.report import Flag
from preference.core.filters.scan import ScannedPair, any_of, plain
from preference.core.reasons import Reason
from preference.core.text.patterns import Patterns

_NOT_A_MAILBOX = re.compile(r"(?i)\Agit@|\.(?:png|jpe?g|gif|svg|webp|js|css|service|socket|timer|local)\Z")


def _digits(value: str) -> list[int]:
    return [int(character) for character in value if character.isdigit()]


def _is_card(value: str) -> bool:
    digits = _digits(value)[::-1]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


def _is_iban(value: str) -> bool:
    compact = value.replace(" ", "")
    if not 15 <= len(compact) <= 34:
        return False
    return int("".join(str(int(character, 36)) for character in compact[4:] + compact[:4])) % 97 == 1


def _is_chinese_id(value: str) -> bool:
    total = sum(int(digit) * pow(2, 17 - place, 11) for place, digit in enumerate(value[:17]))
    return "10X98765432"[total % 11] == value[17].upper()


class Kind(NamedTuple):
    pattern: str  # with a group around the value, where the match takes in more
    is_real: Callable[[str], bool]
    secret: bool = True  # false: contact details, which are flagged but may go to a model endpoint
    values_in: Callable[[str], list[str]] = lambda match: [match]


_KEYS = (
    r"(?:AKIA|ASIA)[A-Z0-9]{16}",
    r"(?:gh[pousr]_|hf_|npm_|gsk_|xai-|r8_|whsec_|shpat_|dop_v1_)[A-Za-z0-9]{20,}",
    r"(?:github_pat_|glpat-|pypi-Ag|AIza|ya29\.|xox[abeprs]-|[sr]k_(?:live|test)_)[\w-]{16,}",
    r"sk-[\w-]{20,}",
    r"(?i:token)[=:] ?\w{20,}",
    r"SG\.[\w-]{16,}\.[\w-]{16,}",
    r"eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*",
    r"hooks\.slack\.com/services/[\w/]{20,}",
)
_CALL = any_of(
    r"\b(?:phone|tel|telephone|telefon|mobile|cell|fax|call|whatsapp)|téléphone|teléfono|电话|手机|電話"
)
PASSWORD = "a password"
KINDS = {
    "a private key": Kind(r"-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----\s*[\w+/=]*", is_filled_in),
    "an access key": Kind(rf"\b(?:{'|'.join(_KEYS)})", is_filled_in),
    "a bearer token": Kind(r"\b(?:Bearer|Authorization: Basic) +([\w.~+/=-]{16,})", passwords.is_mixed),
    "a PIN": Kind(r"\bPIN(?: code| number)?(?::| is) (\d{4,8})\b", is_filled_in),
    "a password in an address": Kind(r"://[^\s:/@]*:([^\s/@]+)@\w", is_filled_in),
    "a payment card number": Kind(
        r"(?:^|[^\w.-]|\D[.-])((?:[3-6]\d|2[2-7])\d\d(?:(?:[ .-]?\d{4}){3}|[ -]?\d{6}[ -]?\d{4,5}))\b",
        _is_card,
    ),
    "a bank account number": Kind(r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b", _is_iban),
    "a social security number": Kind(
        r"(?:^|[^\w-])([0-8]\d\d-\d\d-\d{4})(?:$|[^\w-])", lambda value: not value.startswith(("000", "666"))
    ),
    "an identity number": Kind(
        any_of(r"\bssn|social security|passport|national insurance")
        + r"(?i: number| no\.?)?(?: is|:)? +([A-Z]{0,2} ?\d[\d ]{5,10}\d[A-D]?)\b",
        is_filled_in,
    ),
    "a Chinese identity number": Kind(r"\b[1-8]\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dXx]\b", _is_chinese_id),
    "an email address": Kind(
        r"[\w.+-]+(?:@| ?[\[(]at[\])] ?)[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*"
        r"(?:\.| ?[\[(]dot[\])] ?)[A-Za-z]{2,}\b",
        lambda value: not _NOT_A_MAILBOX.search(value),
        secret=False,
    ),
    "a phone number": Kind(
        r"(?:^|[^\w.+/=-])(\+[1-9]\d{0,2}[ .-]?(?:\(\d{1,4}\)[ .-]?)?\d+(?:[ -]\d+)*"
        r"|(?:1-)?(?:\([2-9]\d\d\) ?\d{3}[ .-]|[2-9]\d\d-\d{3}-|[2-9]\d\d\.\d{3}\.)\d{4})\b",
        lambda value: 10 <= len(_digits(value)) <= 15,
        secret=False,
    ),
    "a number to call": Kind(
        _CALL + r"(?i:\.| number| no\.?| me| us| him| her|号码?|番号)?(?i: is| at| on|:|是|为|は)? *"
        r"(\(?\d[\d ()-]+\d)",
        lambda value: 9 <= len(_digits(value)) <= 15,
        secret=False,
    ),
}
_PASSWORDS = {str(number): Kind(*entry) for number, entry in enumerate(passwords.PATTERNS)}
_PASSWORDS["near"] = Kind(passwords.NEAR, is_filled_in, values_in=passwords.random_strings)
_PATTERNS = Patterns({name: kind.pattern for name, kind in KINDS.items()} | {PASSWORD: passwords.HINT})
_PASSWORD_PATTERNS = Patterns({name: kind.pattern for name, kind in _PASSWORDS.items()})


def _found(text: bytes) -> dict[str, list[str]]:
    """The values by their kind's name."""
    found: dict[str, list[str]] = {}
    seen: set[str] = set()
    for name in _PATTERNS.found_in(text):
        patterns, kinds = (_PASSWORD_PATTERNS, _PASSWORDS) if name == PASSWORD else (_PATTERNS, KINDS)
        for key in patterns.found_in(text) if name == PASSWORD else [name]:
            for match in dict.fromkeys(patterns.matches(key, text)):
                for value in kinds[key].values_in(match.decode()):
                    if value not in seen and kinds[key].is_real(value):
                        seen.add(value)
                        found.setdefault(name, []).append(value)
    return found


def find(scanned: ScannedPair) -> Iterator[Flag]:
    for name, values in _found(scanned.visible).items():
        yield Flag(Reason.SENSITIVE_DATA, f"The text holds what looks like {name}.", tuple(values))
    if labels := scanned.pair.labels:
        for name, values in _found(plain(labels)).items():
            yield Flag(
                Reason.SENSITIVE_DATA, f"Its id, group or tag holds what looks like {name}.", tuple(values)
            )


def holds_secret(text: str) -> bool:
    """Whether the text has a credential, or a card, account or identity number."""
    return any(name == PASSWORD or KINDS[name].secret for name in _found(plain(text)))
