"""Orange's headers, which declare each column's type and role: on two more lines, or before each name."""

import re

from chunkviz.common import Array
from chunkviz.tables.read.cells import filled
from chunkviz.tables.read.grid import Grid

_KINDS = {"continuous": "number", "discrete": "category", "string": "text", "time": "date"}
_KINDS |= {word[0]: kind for word, kind in _KINDS.items()} | {"text": "text"}
_ROLES = {"class": "label", "meta": "label", "ignore": "ignore", "weight": "ignore"}
_ROLES |= {word[0]: role for word, role in _ROLES.items()}


def take_declarations(grid: Grid, rows: Array) -> bool:
    """Whether these rows start with names, types and roles. A type with spaces in it lists a category's values."""
    if len(rows) < 3 or grid.lines[rows[1]] != grid.lines[rows[0]] + 1:
        return False
    types, third = grid.rows(rows[1:3])
    flags = [[word for word in re.split(r"(?<!\\) +", cell) if word and "=" not in word] for cell in third]
    has_roles = all(word in _ROLES for words in flags for word in words)
    is_third_empty = grid.lines[rows[2]] > grid.lines[rows[1]] + 1
    known = [cell for cell in types if cell in _KINDS]
    if not known or not all(cell in _KINDS or not cell or " " in cell for cell in types):
        return False
    if not has_roles and not (is_third_empty and 2 * len(known) >= filled(types)):
        return False
    grid.kinds |= {column: _KINDS.get(cell, "category") for column, cell in enumerate(types) if cell}
    grid.roles |= {column: _ROLES[words[0]] for column, words in enumerate(flags) if words and has_roles}
    grid.skipped |= dict.fromkeys(rows[1 : 2 + has_roles].tolist(), "Orange's types or roles")
    return True


def without_prefixes(grid: Grid, names: list[str]) -> list[str]:
    """Take up what names such as mD#kind declare."""
    found = [re.fullmatch(r"([cmi]?)([CDST]?)(?<=.)#(\w.*)", name) for name in names]
    grid.roles |= {column: _ROLES[each[1]] for column, each in enumerate(found) if each and each[1]}
    grid.kinds |= {column: _KINDS[each[2].lower()] for column, each in enumerate(found) if each and each[2]}
    return [each[3] if each else name for each, name in zip(found, names, strict=True)]
