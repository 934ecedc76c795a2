"""The messages in the voting page's index.html, as its language/markup.js finds them."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder

_WORDED_ATTRIBUTES = ("aria-label", "data-for-proxy")
_VOID = ("br", "input", "link", "meta")


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tree = TreeBuilder()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tree.start(tag, {name: value or "" for name, value in attrs})
        if tag in _VOID:
            self.tree.end(tag)

    def handle_endtag(self, tag: str) -> None:
        self.tree.end(tag)

    def handle_data(self, data: str) -> None:
        self.tree.data(data)


def extract_markup(file: Any, *_keywords: object, **_options: object) -> Iterator[Any]:
    """An extractor for Babel."""
    (parser := _Parser()).feed(file.read().decode())
    _, body = parser.tree.close()
    return ((1, "_", message, []) for message in _messages_under(body))


def _messages_under(element: Element) -> Iterator[str]:
    yield from filter(None, map(element.get, _WORDED_ATTRIBUTES))
    if _has_words(element):
        yield re.sub("[ \n]+", " ", _message_in(element)).strip(" ")
    else:
        for child in element:
            yield from _messages_under(child)


def _has_words(element: Element) -> bool:
    texts = (element.text, *(child.tail for child in element))
    return any(map(str.isalpha, "".join(filter(None, texts))))


def _message_in(element: Element) -> str:
    pieces = [element.text or ""]
    for child in element:
        if (slot := child.get("data-slot")) and not child.text:
            pieces.append(f"%({slot})s")
        elif child.tag == "strong" and not child.attrib:
            pieces.append(f"<strong>{_message_in(child)}</strong>")
        else:
            raise ValueError(f"put the words beside <{child.tag}> in a <span>: {pieces}")
        pieces.append(child.tail or "")
    return "".join(pieces)
