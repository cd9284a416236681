"""The page: its template, style and script around the findings, with nothing to fetch."""

import base64
import hashlib
import json
from importlib.resources import files
from string import Template
from typing import Any

_SCRIPTS = ("dom", "sentences", "evidence", "table", "scatter", "sections")


def page(findings: dict[str, Any]) -> bytes:
    """The HTML. The corpus's text stands only in the JSON, and the script sets it only as text."""
    folder = files("lexbits.web") / "page"
    template, style, *scripts = (
        (folder / name).read_text("utf-8")
        for name in ("page.html", "style.css", *(f"{name}.js" for name in _SCRIPTS))
    )
    script = "\n".join(['"use strict";', *scripts])
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    data = json.dumps(findings, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    parts = {
        "style": style,
        "script": script,
        "digest": digest,
        "data": data.replace("<", "\\u003c"),
    }
    return Template(template).substitute(parts).encode(errors="replace")
