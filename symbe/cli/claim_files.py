"""Read a JSON Lines file of claims. A bad line becomes an error in its place."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from symbe.errors import InputError

MAX_BYTES = 50_000_000


class Entry(NamedTuple):
    id: Any
    line: int
    claim: dict[str, Any] | InputError


def read_claim_file(path: Path) -> list[Entry]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text. Save it as UTF-8") from None
    if len(text) > MAX_BYTES:
        raise InputError(f"{path}: a file of claims has at most {MAX_BYTES:,} characters")
    if "\0" in text:
        raise InputError(f"{path}: holds NUL bytes, so it is not UTF-8 text. Save it as UTF-8")
    entries = [_entry(number, line) for number, line in enumerate(text.split("\n"), start=1) if line.strip()]
    if not entries:
        raise InputError(f"{path}: holds no claims")
    return entries


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise ValueError("a key is given twice")
    return record


def _no_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


def _entry(number: int, line: str) -> Entry:
    try:
        record = json.loads(line.strip(), object_pairs_hook=_unique_keys, parse_constant=_no_constant)
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        return Entry(number, number, InputError(f"expected one JSON object on each line: {cause}"))
    if not isinstance(record, dict):
        return Entry(number, number, InputError('expected an object such as {"claim": "x <= x^2 + 1"}'))
    record = {key: value for key, value in record.items() if value is not None}
    return Entry(record.get("id", number), number, _fault(record) or record)


def _fault(record: dict[str, Any]) -> InputError | None:
    if not isinstance(record.get("claim", ""), str):
        return InputError('"claim" must be a string')
    for key in ("where", "depends_on"):
        value = record.get(key, "")
        if not all(isinstance(item, str) for item in (value if isinstance(value, list) else [value])):
            return InputError(f'"{key}" must be a list of strings')
    for key in record:  # a misspelt key would silently drop assumptions
        meant = key.strip().lower().replace("-", "_").replace(" ", "_").replace("dependson", "depends_on")
        if key != meant and meant in ("claim", "where", "depends_on"):
            return InputError(f'the key "{key}" must be written "{meant}"')
    return None
