"""The apostrophe that keeps a spreadsheet from running a cell: where writers put it, and readers take it off."""

_SPACES = "\v\x1c-\x1f\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"  # Arrow's `\s` leaves these out.

_FORMULA = rf"[\s{_SPACES}]*[=+\-@＝＋－＠]|[\t\r\n]"
_LONG_NUMBER = r"\d{12,}$|0\d+$|\d+[eE]\d+$"  # Our CSV files of version 0.1 have an apostrophe before these too.

# What readers take an apostrophe off, and what writers must therefore put one before.
SHIELDED = rf"'*(?:{_FORMULA}|{_LONG_NUMBER})"
NEEDS_SHIELD = rf"^(?:{_FORMULA}|'{SHIELDED})"

UNSHIELD = f"^'({SHIELDED})", r"\1"  # The pattern and the replacement that take it off again.
