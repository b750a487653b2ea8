"""Elements of a page, in which whatever a user wrote stays text."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from ...dsl.diagnostics import printable


def el(selector: str, *content: str | Element | Iterable[Element], **given: object) -> Element:
    """`el("p.note", "text")`. An `_` in the name of an attribute stands for `-`."""
    tag, *classes = selector.split(".")
    node = Element(tag, {name.replace("_", "-"): _written(it) for name, it in given.items()})
    if any(classes):
        node.set("class", " ".join(filter(None, classes)))
    for part in content:
        if isinstance(part, str):
            text = "\n".join(map(printable, part.split("\n")))
            if len(node):
                node[-1].tail = (node[-1].tail or "") + text
            else:
                node.text = (node.text or "") + text
        else:
            node.extend([part] if isinstance(part, Element) else [*part])
    return node


def _written(value: object) -> str:
    return f"{round(value, 3):g}" if isinstance(value, float) else printable(str(value))
