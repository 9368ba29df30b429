import csv
import io
import math
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Optional

import numpy as np
from numpy.typing import NDArray

Column = tuple[int, str, Callable[[list[str]], list[float]]]  # its place in the file, its name and its reader


def read_rows(path: str) -> list[list[str]]:
    if SHEET is not None:
        from openpyxl import load_workbook

        sheet = load_workbook(path, data_only=True)[SHEET]
        return [["" if cell is None else str(cell) for cell in row] for row in sheet.values]
    with open(path, "rb") as file:
        raw = file.read()
    text = re.sub("\r+\n?", "\n", raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"))
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    return list(csv.reader(io.StringIO(text), delimiter=DELIMITER))


def number(cell: str, decimal: str) -> Optional[float]:
    """Thousands may be grouped, and 80% is 0.8."""
    cell = re.sub("[\uff05-\uff19]", lambda wide: chr(ord(wide[0]) - 0xFEE0), cell).replace("\u2212", "-")
    bare = re.sub(r"\s*%$", "", cell)
    grouping = r"[,'\u2019\s]" if decimal == "." else r"[.'\u2019\s]"
    if re.fullmatch(f"[+-]?[1-9][0-9]{{0,2}}({grouping}[0-9]{{3}})+([{decimal}][0-9]+)?", bare):
        bare = re.sub(grouping, "", bare)
    bare = bare.replace(decimal, ".").replace("\u221e", "inf")
    if not re.fullmatch(r"[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)", bare, re.ASCII | re.IGNORECASE):
        return None
    return float(f"{float(bare) / 100:.15g}") if cell.endswith("%") else float(bare)


def without_currency(cell: str) -> str:
    bare = re.sub(r"^([-\u2212]?)[$\u20ac\xa3\xa5\u20b9]\s?|\s?[$\u20ac\xa3\xa5\u20b9]$", r"\1", cell, count=1)
    return bare if bare != cell and any(number(bare, mark) is not None for mark in ".,") else cell


def numbers(cells: list[str], decimal: str = ".") -> list[float]:
    """What is no number, or is too large for XGBoost's single precision, counts as empty."""
    values = (number(cell, decimal) for cell in cells)
    return [math.nan if value is None or abs(value) >= 2.0**128 - 2.0**103 else value for value in values]


def categories(cells: list[str]) -> list[float]:
    """Each text's place in sorted order. "None" is a category, and "NA" or "#N/A" is empty."""
    empty = r"|nan|na|#?n/a|<na>|nat|--?|\u2013|\u2014|null|\?|\.|\\N|#(DIV/0!|VALUE!|REF!|NUM!|NAME\?|NULL!)"
    texts = [unicodedata.normalize("NFC", cell).replace("\xa0", " ") for cell in cells]
    texts = [text.lower() if text.lower() in ("true", "false") else text for text in texts]
    levels = [text for text in set(texts) if not re.fullmatch(empty, text, re.ASCII | re.IGNORECASE)]
    places = {text: place for place, text in enumerate(sorted(levels, key=lambda text: text.encode("utf-16-be")))}
    return [places.get(text, math.nan) for text in texts]


def dates(cells: list[str], day_first: bool = False) -> list[float]:
    """Days since 1970. A time without a zone counts as UTC, and a year of two digits as 1930 to 2029."""
    from datetime import date

    months = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
    day_pattern = r"(\d{1,4}|[a-z]{3,9})([-/.]|\.? )(\d{1,2}|[a-z]{3,9})(?:[-/.]|[.,]? )(\d{1,4})"
    clock_pattern = r"(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)? ?(?:z|utc|([+-])(\d\d):?(\d\d)?)?"

    def days(cell: str) -> float:
        match = re.fullmatch(f"{day_pattern}(?:(?:t|,? ){clock_pattern})?", cell.lower(), re.ASCII)
        if not match:
            return math.nan
        first, mark, second, third, hour, minute, seconds, half, sign, zone_hour, zone_minute = match.groups("0")
        if first.isdigit() and len(first) == 4:
            year, month, day = first, second, third
        elif len(third) != 4 and (len(third) != 2 or (mark == "." and len(first) < 2)):
            return math.nan
        elif second.isalpha() or (first.isdigit() and (day_first or mark == ".")):
            year, month, day = third, second, first
        else:
            year, month, day = third, first, second
        full_year = 1930 + (int(year) + 70) % 100 if len(year) == 2 else int(year) + 1900 * (int(year) < 100)
        try:
            midnight = date(full_year, months.index(month[:3]) + 1 if month.isalpha() else int(month), int(day))
        except ValueError:
            return math.nan
        hours = int(hour) if half == "0" else int(hour) % 12 + 12 * (half == "pm")
        minutes = hours * 60 + int(minute) - int(f"{sign}1") * (int(zone_hour) * 60 + int(zone_minute))
        return ((midnight - date(1970, 1, 1)).days * 86_400_000 + (minutes * 60 + float(seconds)) * 1000) / 86_400_000

    return [days(cell) for cell in cells]


# <replaced by how the user's file was read>
FILE = "data.csv"
SHEET: Optional[str] = None
DELIMITER = ","
FIRST_ROW = 2
FOOTER_ROWS = 0
FEATURES: list[Column] = [(0, "x", partial(numbers, decimal=","))]
TARGET: Column = (1, "y", categories)
HAS_CLASSES = True
# </replaced>


def prepare(path: str = FILE) -> tuple[NDArray[np.float64], NDArray[np.generic]]:
    """The rows and numbers that were tuned on: X, y = prepare(path). Split them afterwards."""
    if not isinstance(path, (str, os.PathLike)):
        raise TypeError(f"give prepare() the path of {FILE!a}; in a data frame, some cells have already changed")
    rows = [[cell.strip().strip("\ufeff") for cell in row] for row in read_rows(path)]
    header = next((row for row in reversed(rows[: FIRST_ROW - 1]) if any(row)), [])
    rows = [row for row in rows[FIRST_ROW - 1 :] if any(row) and row != header[: len(row)]]
    rows = rows[: len(rows) - FOOTER_ROWS]

    def values(place: int, name: str, read: Callable[[list[str]], list[float]]) -> list[float]:
        if place >= len(header) or header[place] not in name:
            raise ValueError(f"column {place + 1} of {str(path)!a} is not {name!a}; give a file laid out as {FILE!a}")
        return read([without_currency(row[place]) if place < len(row) else "" for row in rows])

    X, y = np.array([values(*column) for column in FEATURES], float).T, np.array(values(*TARGET), float)
    # A class's only row could be learnt from or tested on, but never both.
    counts = Counter(y.tolist())
    usable = [not math.isnan(label) and (counts[label] > 1 or not HAS_CLASSES) for label in y.tolist()]
    return X[usable], np.unique(y[usable], return_inverse=True)[1] if HAS_CLASSES else y[usable]
