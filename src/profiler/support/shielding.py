"""The apostrophe that keeps a spreadsheet from running a cell: where writers put it, and readers take it off."""

_SPACES = "\v\x1c-\x1f\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"  # Arrow's `\s` leaves these out.

# What a spreadsheet would run as a formula, or round or strip as a number. An apostrophe in front keeps it text.
SHIELDED = rf"'*(?:[\s{_SPACES}]*[=+\-@＝＋－＠]|[\t\r\n]|\d{{12,}}$|0\d+$|\d+[eE]\d+$)"

UNSHIELD = f"^'({SHIELDED})", r"\1"  # The pattern and the replacement that take it off again.
