"""Reading a page as its user does."""

import re

MARKUP = "</script><img/src=x/onerror=document.title='ran'>"


def said(locator):
    """Its text, without the marks that isolate names."""
    return re.sub("[\u2068\u2069]", "", locator.inner_text())


def middles(line):
    """How far from the screen's left a line's first context, match and second context lie."""
    boxes = [line.locator(part).bounding_box() for part in (".left", "mark", ".right > span")]
    return [box["x"] + box["width"] / 2 for box in boxes]
