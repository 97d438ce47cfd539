"""Where passwords are written, and how one is told from talk about passwords."""

import re
from collections.abc import Callable
from itertools import groupby

from preference.core.filters.scan import any_of

_PLACEHOLDER = re.compile(
    r"(?i)x{4}|\*{3}|\.{3}|your[-_a-z]|[-_]here\b|placeholder|redacted|\A[<{%\[]"
    r"|\A\$(?:[{(]|[a-z_]+\Z)|\A(?:my_?|!)?(?:pass(?:word)?|secret)\Z"
)
_CODE = re.compile(r"[(\[]|\A[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+\Z|\A\$?[A-Z]+(?:_[A-Z0-9]+)+\Z|\A[/~]|://")
_TECHNICAL = re.compile(
    r"(?i)\A(?:(?:sha|aes|md|utf|base|argon|pbkdf|rsa|wpa|tls|ssl|hmac|oauth|fido|iso|rfc|cve|scram"
    r"|ntlm|pkcs)[-_#v]*(?:\d|sha).*"
    r"|\d+(?:-\d+)?\+?-?(?:char|digit|bit|byte|letter|word|day|hour|minute|factor)[a-z-]*"
    r"|1password|v\d+(?:\.\d+)+|[\w.+-]+@[\w-]+\.[\w.]+)\Z"
)
# What a form, a schema or a program says of a password, in place of one.
_ORDINARY = re.compile(
    r"(?i)\A(?:[a-z-]+(?:ed|ing|[ai]ble|ive|al|ory|ary|ly|ion)|hidden|unknown|unset|same|default"
    r"|[a-z_-]*(?:pass|pwd|secret|token|key|hash)[a-z_-]*"
    r"|none|null|true|false|empty|blank|string|text|bytes|bool(?:ean)?|varchar|"
    r"weak|strong|wrong|(?:in)?correct|(?:in)?valid|reset|prompt|value|input|stdin|file|auto|random|example|"
    r"forgotten|below|above|change|enter|field|secure|unique|private|user(?:name)?)\Z"
)
_WELL_KNOWN = re.compile(
    r"(?i)admin|root|toor|guest|changeme|changeit|letmein|qwerty|raspberry|welcome|swordfish"
)


def is_filled_in(value: str) -> bool:
    return not _PLACEHOLDER.search(value)


def _is_literal(value: str) -> bool:
    return is_filled_in(value) and not _CODE.search(value) and not _TECHNICAL.match(value)


def is_mixed(value: str) -> bool:
    """ "Password: required" and `password = form.password` give nothing away."""
    if len(value) < 6 or value.isalpha():
        return False
    mixed = any(c.isdigit() or c in "!@#$%&" for c in value) and any(c.isalpha() for c in value)
    return mixed and _is_literal(value)


def _is_no_word(value: str) -> bool:
    """In a sentence, where "the password is" mostly goes on with a plain word."""
    run_together = re.fullmatch(r"[A-Z]?[a-z]+(?:[A-Z][a-z]*){2,}|[a-z]{16,}|[a-z]+(?:-[a-z]{4,}){3,}", value)
    return (
        is_mixed(value)
        or (value.isdigit() and len(value) >= 6)
        or bool(_WELL_KNOWN.fullmatch(value))
        or (bool(run_together) and _is_value(value))
    )


def _is_value(value: str) -> bool:
    """Where only a password can stand."""
    return len(value) >= 4 and _is_literal(value) and not _ORDINARY.match(value) and value[0] != "-"


def _looks_random(value: str) -> bool:
    if len(value) < 8 or not is_mixed(value):
        return False
    if re.fullmatch(r"[a-z]?(?:[A-Z][a-z]{2,}|[A-Z]?\d{1,3}(?!\d))+", value):
        return False  # a product's name
    kinds = [
        kind for kind, _ in groupby((c.isupper(), c.islower(), c.isdigit()) for c in value if c not in "-_./")
    ]
    return len(kinds) >= 4 and len(set(kinds)) >= 3


_PASSWORD = any_of(
    r"pass(?:word|wd|phrase|code)|\bpwd|_pwd?\b|\bpw\b|passwort|kennwort|contraseña|mot de passe",
    r"senha|пароль|密码|密碼|パスワード|비밀번호",
)
_KEY = any_of(
    r"secret(?:[-_\s]?(?:access[-_\s]?)?key)?|(?:api|access|account|wi-?fi|network|wpa2?)[-_\s]?key",
    r"(?:api|access|auth)[-_\s]?token|_token|密钥",
)
_SETTING = (
    rf"(?:{_PASSWORD}|[A-Z]_PASS|\b(?:DB|SSH|PG)?PASS"
    r"|(?i:(?:db|sql|user|admin|root|smtp|mail|ftp|ssh|redis|proxy|auth|wifi|store|key)[-_.]?pass|\bpsk))"
)
_VALUE = r"([!#-&(-+\--:<-_a-~]*[!#-&(+/-:<-_a-~])"
_ARGUMENT = r"""["']?([^\s"'`]*[^\s"'`.,;])"""
_IS = r"(?:[:=]|\b(?:is|was|ist|es|est|lautet)\b:?|是|为|は)"
# "for the admin account is now", "has been set to"
_WHOSE = r"(?: +(?i:for|of|on|in|at|to|für|de|du|del|para)(?: +[\w'`@./-]*[\w`]){1,7}?)?"
_BECOMES = r"(?i:(?: +(?:is|was|has been|will be))?(?: +(?:now|still|set|reset|changed))*(?: +(?:to|as))?)"
_CLIENTS = (
    r"\b(?:mysql\w*|mariadb\S*)\b[^\n]*? -p|\b(?:sshpass|mongo\w*|\w+ login)\b[^\n]*? -p *"
    r"|\bredis-cli\b[^\n]*? -a +|\b(?:sqlcmd|bcp|ipmitool|mosquitto_\w+|zip|unzip)\b[^\n]*? -P *"
    r"|\b7z\b[^\n]*? -p|\bopenssl enc\b[^\n]*? -k +|\bssh-keygen\b[^\n]*? -N +|-SecureString +"
    r"|\bnet user +\S+ +|\bnet use\b[^\n]*?/user:\S+ +|\bldap\w+ [^\n]*?-w +"
    r"|\bhtpasswd +-\w*b\w* +\S+ +\S+ +|\bsqlplus +\w+/|\brequirepass +| pass:"
)
_USER_OPTION = r"""\b(?:curl|wget|http|smbclient)\b[^\n]*? (?:-[a-zA-Z]*[uU]|--(?:proxy-)?user)[ =]*["']?"""
_SAID = rf"""{_PASSWORD}["'*]*{_WHOSE}(?: *{_IS}|{_BECOMES} +(?i:to|as|now|still))"""

# Each pattern has a group around the value, and a test of whether that is a real one.
PATTERNS: list[tuple[str, Callable[[str], bool]]] = [
    (rf"""(?:{_PASSWORD}|{_KEY}|\b[Pp]ass *[:=]|_AUTH\b)["'*]*\s*(?:{_IS}|\s)\s*["'`*]*{_VALUE}""", is_mixed),
    (rf"""{_KEY}{_WHOSE} +is +["'`*]*{_VALUE}""", is_mixed),
    (rf"""{_SAID}\s*["'`*]*{_VALUE}""", _is_no_word),
    (rf"""{_PASSWORD}{_WHOSE}{_BECOMES}:? +(\d{{4,}})(?:[.,;!]?\s*(?:\n|$)|[.;] )""", str.isdigit),
    (rf"""{_SETTING}(?:["']? *(?:[:=]|=>|:=)|{_WHOSE}{_BECOMES}) *["'`“]([^\n"'`”]{{4,64}})["'`”]""",
     lambda value: all(map(_is_value, value.split())) and value.count(" ") not in (1, 2)),
    (rf"""{_PASSWORD}{_WHOSE} is ["“](\w+ \w+(?: \w+)?)["”]""",
     lambda value: all(map(_is_value, value.split()))),
    (r"SECRET_KEY *[:=] *[\"']([^\"'\s]{16,})", is_filled_in),
    (rf"{_SETTING}=([^\s\"'`;&,)]*[^\s\"'`;&,).])", _is_value),
    (rf"""(?m){_SETTING}["'*]* *[:=][ *]*([^\s"'`]*[^\s"'`.,;)])[.,;)]? *$""", _is_value),
    (rf"<[\w:.-]*{_SETTING}>\s*([^<\s]+)\s*</", _is_value),
    (rf"""{_SETTING}["'] +(?:value|content)=["']([^"'\s]+)""", _is_value),
    (rf"(?:--[\w-]*pass(?:word|wd|phrase)?|-(?:store|key)pass) +{_ARGUMENT}", _is_no_word),
    (rf"(?:{_CLIENTS}){_ARGUMENT}", _is_value),
    (rf"{_USER_OPTION}[^\s:%]+[:%]{_ARGUMENT}", _is_value),
    (r"""\b\w+:([^\s"']+)["']? *\| *(?:sudo +)?chpasswd""", _is_value),
    (r"(?i:identified (?:with \w+ )?by) +['\"]([^'\"\s]+)", _is_value),
    (r"""(?:auth=|BasicAuth|\.login)\(["'][^"']+["'], *["']([^"']+)["']""", _is_value),
]  # fmt: skip

_LOGGING_IN = any_of(r"credentials|\bcreds\b|\blog ?(?:in|on)\b|\bsign in\b|\bauthenticate")
# However it is worded: a sentence or a table about passwords, with a string in it that is no word.
NEAR = rf"(?:\S+[ \t]+){{0,6}}\S*(?:{_PASSWORD}|{_LOGGING_IN})(?:[^\n.]|\.\S)*(?:\n\|[^\n]*)*"

# One of these is in whatever the patterns find. Few texts have one, and the others are spared the search.
HINT = any_of(
    r"pass(?:w|ph|code|[\"=:>]|\x27| [=:]| -)|[a-z_-]pass|pwd|pw\b|psk",
    r"kennwort|contraseña|senha|пароль|密|パスワード|비밀번호|secret|(?:api|access|account|fi|network|wpa2?).?key|(?:_|(?:api|access|auth).?)token",
    r"mysql|maria|mongo|redis-cli|sqlcmd|sqlplus|bcp|ipmitool|mosquitto|zip |ldap|curl|wget|http |smbclient",
    r"7z |openssl|keygen|securestring|net use|_auth",
    r"identified (?:by|with)|auth[=(]|credentials|creds|log ?[io]n|sign in",
)


def random_strings(text: str) -> list[str]:
    words = (
        word.strip(".*?")
        for word in re.split(r"""[\s"'`|,;:=<>/()]+""", re.sub(r"\S*(?:://|\?\w+=|&#?\w+;)\S*", " ", text))
    )
    return [word for word in words if word.isascii() and _looks_random(word)]
