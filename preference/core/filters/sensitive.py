"""Secrets and personal data in text that a trainer would see."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from preference.core.filters.report import Flag
from preference.core.filters.scan import Patterns, ScannedPair, any_of, plain
from preference.core.reasons import Reason

_PLACEHOLDER = re.compile(
    r"(?i)x{4}|\*{3}|\.{3}|your[-_a-z]|[-_]here\b|placeholder|redacted|\A[$<{%\[]"
    r"|\A(?:my_?)?(?:pass(?:word)?|secret)\Z"
)
_CODE = re.compile(r"[(\[]|\A[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+\Z|\A[A-Z]+(?:_[A-Z0-9]+)+\Z|\A[/~]|://")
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


def _is_filled_in(value: str) -> bool:
    return not _PLACEHOLDER.search(value)


def _is_password(value: str) -> bool:
    """ "Password: required" and `password = form.password` give nothing away."""
    mixed = any(c.isdigit() or c in "!@#$%&" for c in value) and any(c.isalpha() for c in value)
    return len(value) >= 6 and mixed and _is_filled_in(value) and not _CODE.search(value)


class Kind(NamedTuple):
    pattern: str  # with a group around the value, where the match takes in more
    is_real: Callable[[str], bool]
    secret: bool = True  # false: contact details, which are flagged but may go to a model endpoint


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
_PASSWORD = any_of(
    r"pass(?:word|wd|phrase|code)|\bpwd|secret(?:[-_\s]?(?:access[-_\s]?)?key)?"
    r"|(?:api|access|account)[-_\s]?key",
    r"(?:api|access|auth)[-_\s]?token|_token|passwort|kennwort|contraseña|mot de passe|senha|пароль",
    r"密码|密碼|密钥|パスワード|비밀번호",
)
_CALL = any_of(
    r"\b(?:phone|tel|telephone|telefon|mobile|cell|fax|call|whatsapp)|téléphone|teléfono|电话|手机|電話"
)
KINDS = {
    "a private key": Kind(r"-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----\s*[\w+/=]*", _is_filled_in),
    "an access key": Kind(rf"\b(?:{'|'.join(_KEYS)})", _is_filled_in),
    "a bearer token": Kind(r"\b(?:Bearer|Authorization: Basic) +([\w.~+/=-]{16,})", _is_password),
    "a password": Kind(
        _PASSWORD + r"""["'*]*\s*(?:[:=]|\b(?:is|ist|es|est|lautet)\b:?| |是|为|は)\s*["'`*]*"""
        r"""([!#-&(-+\--:<-_a-~]*[!#-&(+/-:<-_a-~])""",
        _is_password,
    ),
    "a quoted password": Kind(
        r"""(?i:pass(?:word|phrase))(?:"?:| is| =)? ["']([^\s"']{6,})["']""",
        lambda value: _is_filled_in(value) and not _CODE.search(value),
    ),
    "a PIN": Kind(r"\bPIN(?: code| number)?(?::| is) (\d{4,8})\b", _is_filled_in),
    "a password in an address": Kind(r"://[^\s:/@]*:([^\s/@]+)@\w", _is_filled_in),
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
        _is_filled_in,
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
_PATTERNS = Patterns({name: kind.pattern for name, kind in KINDS.items()})


def _found(text: bytes) -> Iterator[tuple[str, tuple[str, ...]]]:
    seen: set[str] = set()
    for name in _PATTERNS.found_in(text):
        matches = dict.fromkeys(match.decode() for match in _PATTERNS.matches(name, text))
        if values := tuple(value for value in matches if value not in seen and KINDS[name].is_real(value)):
            seen.update(values)
            yield name, values


def find(scanned: ScannedPair) -> Iterator[Flag]:
    for name, values in _found(scanned.visible):
        yield Flag(Reason.SENSITIVE_DATA, f"The text holds what looks like {name}.", values)


def holds_secret(text: str) -> bool:
    """Whether the text has a credential, or a card, account or identity number."""
    return any(KINDS[name].secret for name, _ in _found(plain(text)))
