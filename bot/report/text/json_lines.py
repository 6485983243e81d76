"""JSON that every reader takes as one line."""

import json

# JSON leaves these as they are, and `str.splitlines` breaks at them.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def json_line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).translate(_LINE_BREAKS)
