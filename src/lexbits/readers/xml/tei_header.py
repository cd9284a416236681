"""What a TEI header says of its text and of the people who speak in it."""

from xml.etree.ElementTree import Element

from lexbits.readers.annotated.passages import Labels

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"

# When the text was made matters, not when its file was.
_DATES = (
    ".//creation//date",
    ".//creation[@date]",
    ".//settingDesc//date",
    ".//correspAction//date",
    ".//origDate",
    ".//sourceDesc//bibl[@type='firstEdition']//date",
    ".//sourceDesc//bibl[@type='originalSource']//date",
    ".//sourceDesc//date",
    ".//publicationStmt//date",
)
_VALUES = ("when", "when-iso", "value", "date", "from", "notBefore")
_OF_PEOPLE = ("sex", "gender", "age", "ageGroup", "role")


def text_labels(header: Element) -> Labels:
    """``title``, ``author`` and ``date``, where they are given."""
    dates = (_value(date) for path in _DATES for date in header.iterfind(path))
    labels = {
        "title": _text(header.find(".//titleStmt/title")),
        "author": "; ".join(filter(None, map(_name, header.iterfind("fileDesc/titleStmt/author")))),
        "date": next(filter(None, dates), ""),
    }
    return {name: value for name, value in labels.items() if value}


def people(header: Element) -> dict[str, Labels]:
    """By id, each person's name as ``speaker``, and their sex, age and role."""
    found = {}
    for person in (*header.iter("person"), *header.iter("personGrp")):
        labels = {"speaker": _text(person.find("persName")) or _text(person.find("name"))}
        for name in _OF_PEOPLE:
            child = person.find(name)
            labels[name] = person.get(name, "" if child is None else _value(child))
        found[person.get(XML_ID, person.get("id", ""))] = {k: v for k, v in labels.items() if v}
    return found


def _name(author: Element) -> str:
    """Further names are the same in other languages."""
    first = author.find("persName")
    return _text(author if first is None else first)


def _value(element: Element) -> str:
    return next(filter(None, map(element.get, _VALUES)), "") or _text(element)


def _text(element: Element | None) -> str:
    if element is None:
        return ""
    for number in list(element.iter("idno")):
        number.text = ""
    return " ".join(" ".join(element.itertext()).split())
