"""A spreadsheet of clicks, one in each row."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from rotowalk.errors import BadInput


def name_key(name: str) -> str:
    """The same for two spellings of a name that a person would take for one."""
    return unicodedata.normalize("NFKC", name.strip()).casefold()


def read_clicks(path: Path, sources: Sequence[Path]) -> dict[Path, list[list[float]]]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from error
    except UnicodeError as error:
        raise BadInput(f"{path} is not in UTF-8: save it as CSV UTF-8") from error
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        header = next(
            (n for row in reader if {"video", "x", "y"} <= {*(n := [*map(name_key, row)])}), []
        )
        if header:
            break
    else:
        raise BadInput(f"{path} needs the columns video, x and y, and may have frame and object")
    named, clicks = defaultdict(set), defaultdict(list)
    for source in sources:
        named[name_key(source.name)].add(source)
        named[name_key(source.stem)].add(source)
    for row in filter(lambda row: "".join(row).strip(), reader):
        where = f"{path}, line {reader.line_num}"
        cells = {
            name: cell.strip() for name, cell in zip(header, row, strict=False) if cell.strip()
        }
        if "".join(row[len(header) :]).strip():
            raise BadInput(f"{where}: there are more cells than columns")
        if len(meant := named[name_key(name := cells.get("video", ""))]) != 1:
            raise BadInput(f"{where}: {len(meant) or 'no'} videos are named {name!r}")
        given = {"frame": "0", "x": "", "y": "", "object": "1"} | cells
        numbers = [_number(given[name], name, where) for name in ("frame", "x", "y", "object")]
        clicks[next(iter(meant))].append(numbers)
    return clicks


def _number(text: str, column: str, where: str) -> float:
    """With a decimal point or a decimal comma. What could be thousands is not guessed at."""
    if not re.fullmatch(r"\d+([.,]\d*)?([eE][+-]?\d\d?)?", text) or re.fullmatch(
        r"[1-9][.,]\d{3}", text
    ):
        raise BadInput(f"{where}: {column} is {text!r}: write a plain number, such as 1250")
    return float(text.replace(",", "."))
