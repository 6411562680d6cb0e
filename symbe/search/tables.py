"""The tables of a witness, as JSON and in words.

A few coins are shown as one list of outcomes. Otherwise each value is shown with the coins that it reads.
"""

from collections.abc import Callable
from itertools import product as tuples
from typing import Any

from symbe.kernel.witness import INDEX, Coin, Shape
from symbe.kernel.witness.indices import Position
from symbe.kernel.witness.layout import PLACE
from symbe.language.terms import Term, product, substitute
from symbe.language.text import to_text

_MAX_LISTED = 9  # outcomes


def described_tables(shape: Shape, text: Callable[[Term], str]) -> dict[str, Any]:
    sorts = shape.sorts
    names = sorted(sorts.structured - shape.varying - sorts.functions)
    coins = sorted({coin for name in names for table in shape.tables(name) for coin in table})
    letters = {source: _letter(k) for k, source in enumerate(shape.sources)}
    is_short = shape.outcomes ** len(coins) <= _MAX_LISTED and not any(coin.moves for coin in coins)
    is_short = is_short and not (coins and sorts.filtrations)
    faces = tuples(range(shape.outcomes), repeat=len(coins)) if is_short else ()
    falls = [dict(zip(coins, fall, strict=True)) for fall in faces]

    def entry(name: str, row: int, table: int) -> Any:
        values, size = [text(x) for x in shape.coordinates(name, row, table)], shape.dimension
        if name in sorts.matrices:
            return [values[k : k + size] for k in range(0, len(values), size)]
        return values if name in sorts.vectors else values[0]

    def value(name: str, k: int) -> Any:
        table = shape.tables(name)[k]
        if name in sorts.filtrations:
            return {"knows": [_coin(coin, letters) for coin in table]}
        if is_short and name in sorts.random:
            rows = [sum(fall[c] * shape.outcomes**j for j, c in enumerate(reversed(table))) for fall in falls]
            return [entry(name, row, k) for row in rows]
        if not table:
            return entry(name, 0, k)
        rows = list(range(shape.outcomes ** len(table)))
        return {"reads": [_coin(coin, letters) for coin in table], "table": [entry(name, row, k) for row in rows]}

    result: dict[str, Any] = {}
    if not is_short:
        result["coins"] = {letters[source]: list(map(text, shape.chances(source))) for source in shape.sources}
    elif sorts.random:
        result["probabilities"] = [text(product(shape.chances(c.source)[fall[c]] for c in coins)) for fall in falls]
    values: dict[str, Any] = {}
    for name in names:
        definition, last = shape.defined.get(name), len(shape.tables(name)) - 1
        if definition is None or name in sorts.sequences:
            values |= {_label(shape, name, k): value(name, k) for k in range(last + 1)}
        if name in shape.scales:
            label = _label(shape, name, last)
            values[label] = {"scale": text(substitute(shape.scales[name], {PLACE.leaf: INDEX})), "times": values[label]}
        if definition:
            label = f"{name}(k >= {definition.start})" if name in sorts.sequences else name
            values[label] = to_text(definition.at(Position.of(INDEX)))
    return result | {"values": values}


def _letter(position: int) -> str:
    return f"coin{position + 1}"


def _coin(coin: Coin, letters: dict[int, str]) -> str:
    shift = f" {'+' if coin.copy > 0 else '-'} {abs(coin.copy)}" if coin.copy else ""
    return f"{letters[coin.source]}({f'k{shift}' if coin.moves else coin.copy})"


def _label(shape: Shape, name: str, table: int) -> str:
    last, index = len(shape.tables(name)) - 1, shape.first + table
    if name not in shape.sorts.sequences:
        return name
    if name in shape.defined:
        return f"{name}(k < {shape.defined[name].start})"
    if 0 < table < last:
        return f"{name}({index})"
    return f"{name}(k {'>=' if table else '<='} {index})" if last else f"{name}(k)"


def _shown(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value))}]"
    if "scale" in value:
        return f"{value['scale']} times {_shown(value['times'])}"
    if "knows" in value:
        return f"all up to {' and '.join(value['knows'])}" if value["knows"] else "trivial"
    return f"{_shown(value['table'])} by {' and '.join(value['reads'])}"


def tables_in_words(witness: dict[str, Any]) -> list[str]:
    words = [f"{name} = {_shown(value)}" for name, value in witness.get("values", {}).items()]
    if "probabilities" in witness:
        words.append(f"on outcomes of probability {_shown(witness['probabilities'])}")
    if "coins" in witness:
        laws = " and ".join(f"{_shown(law)} for {name}" for name, law in witness["coins"].items())
        words.append(f"on independent tosses with probabilities {laws}")
    return words
