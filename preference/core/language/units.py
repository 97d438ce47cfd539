"""Units of measure and numbers written as words."""

import re
from collections.abc import Iterable
from itertools import groupby

# What is measured -> spellings -> size in the first unit. Temperatures and currencies don't convert.
_UNITS: dict[str, dict[str, float]] = {
    "time": {
        "second seconds sec secs s 秒 Sekunden": 1,
        "millisecond milliseconds ms 毫秒": 0.001,
        "minute minutes mins min 分钟 Minuten": 60,
        "hour hours hr hrs h 小时 Stunden": 3600,
        "day days 天 Tage Tagen": 86_400,
        "week weeks 周 Wochen": 604_800,
        "month months 个月 Monate Monaten": 2_629_800,
        "year years 年 Jahre Jahren": 31_557_600,
        "decade decades": 315_576_000,
        "century centuries": 3_155_760_000,
    },
    "length": {
        "metre metres meter meters m 米": 1,
        "millimetre millimetres millimeter millimeters mm 毫米": 0.001,
        "centimetre centimetres centimeter centimeters cm 厘米": 0.01,
        "kilometre kilometres kilometer kilometers km 公里": 1000,
        "inch inches": 0.0254,
        "foot feet ft": 0.3048,
        "mile miles": 1609.344,
    },
    "weight": {
        "gram grams g 克": 1,
        "milligram milligrams mg": 0.001,
        "kilogram kilograms kg 公斤": 1000,
        "tonne tonnes": 1e6,
        "pound pounds lb lbs": 453.592,
        "ounce ounces oz": 28.3495,
    },
    "volume": {"litre litres liter liters L 升": 1, "millilitre millilitres ml mL": 0.001},
    "size": {
        "byte bytes 字节": 1,
        "bit bits": 0.125,
        "kilobyte kilobytes kB KB": 1e3,
        "megabyte megabytes MB": 1e6,
        "gigabyte gigabytes GB": 1e9,
        "terabyte terabytes TB": 1e12,
        "KiB": 2**10,
        "MiB": 2**20,
        "GiB": 2**30,
        "TiB": 2**40,
    },
    "pressure": {"bar 巴": 1, "mbar": 0.001, "psi": 0.0689476, "Pa": 1e-5, "kPa": 0.01, "MPa": 10},
    "voltage": {"volt volts V": 1, "mV": 0.001, "kV": 1000},
    "current": {"amp amps ampere amperes A": 1, "mA": 0.001},
    "power": {"watt watts W": 1, "kW": 1000, "MW": 1e6},
    "energy": {"Wh": 1, "kWh": 1000},
    "charge": {"Ah": 1, "mAh": 0.001},
    "frequency": {"Hz": 1, "kHz": 1e3, "MHz": 1e6, "GHz": 1e9},
    "speed": {"km/h": 1, "mph": 1.609344, "m/s": 3.6},
    "rotation": {"rpm": 1},
    "torque": {"Nm": 1},
    "loudness": {"dB": 1},
    "percentage": {"% percent": 1},
    "celsius": {"°C": 1},
    "fahrenheit": {"°F": 1},
    "dollars": {"$ dollar dollars USD": 1},
    "euros": {"€ euro euros Euros EUR": 1},
    "sterling": {"£ GBP": 1},
}
UNITS = {
    spelling: (measure, size)
    for measure, units in _UNITS.items()
    for spellings, size in units.items()
    for spelling in spellings.split()
} | {f"{kind} {days}": ("working time", 1) for kind in ("working", "business") for days in ("day", "days")}

SMALL_NUMBERS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
NUMBER_WORDS = {word: n for n, word in enumerate(SMALL_NUMBERS)} | {
    word: 10 * n for n, word in enumerate(TENS, 2)
}
CHINESE_NUMBERS = {char: n for n, char in enumerate("一二三四五六七八九十", 1)} | {"两": 2}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
SCALE_LETTERS = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9}
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


def one_of(words: Iterable[str]) -> str:
    """A pattern for the longest of the words that fits. Grouped by first letter, few of them are tried."""
    groups = groupby(sorted(words, key=lambda word: (word[0], -len(word))), lambda word: word[0])
    return "|".join(
        f"{re.escape(first)}(?:{'|'.join(re.escape(word[1:]) for word in group)})" for first, group in groups
    )


def in_words(number: float) -> str | None:
    """A whole number as one word, where it has one."""
    return next((word for word, n in NUMBER_WORDS.items() if n == number), None)
