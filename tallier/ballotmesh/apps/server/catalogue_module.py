"""The page's catalogues as it is given them: all together, so that no request shows a choice."""

import gettext
import html
import json
import re

from babel.messages import Catalog, Message

from ballotmesh.support.catalogues import (
    MACHINE,
    PAGE_DOMAIN,
    catalogue_path,
    catalogue_tags,
    read_catalogue,
)
from ballotmesh.support.language_tags import direction_of

ROUTE = "language/catalogues.js"
# The page cannot evaluate a plural rule. gettext's rules repeat in every hundred after the first.
_PLURAL_COUNTS = range(200)
_EVERY_LANGUAGE = re.compile("<p data-every-language>([^<]*)</p>")


def catalogue_module() -> bytes:
    """page/language/catalogues.d.ts describes it."""
    catalogues = _catalogues()
    messages = [one for catalogue in catalogues.values() for one in catalogue if one.id]
    keys = sorted(set(map(_key, messages)))
    exports = {
        "messages": keys,
        "refusals": sorted({_key(one) for one in messages if _is_the_server_s(one)}),
        "catalogues": {tag: _describe(one, keys) for tag, one in catalogues.items()},
    }
    return "".join(
        f"export const {name} = {json.dumps(value, ensure_ascii=False, separators=(',', ':'))};\n"
        for name, value in exports.items()
    ).encode()


def in_every_language(markup: str) -> str:
    """Repeats the paragraphs that are for a browser in which no script runs."""

    def repeated(paragraph: re.Match[str]) -> str:
        return paragraph[0] + "".join(
            f'<p lang="{tag}" dir="{direction_of(tag)}">{html.escape(form)}</p>'
            for tag, catalogue in _catalogues().items()
            for form in _forms(catalogue.get(paragraph[1]))
        )

    return _EVERY_LANGUAGE.sub(repeated, markup)


def _catalogues() -> dict[str, Catalog]:
    tags = [tag for tag in catalogue_tags() if catalogue_path(tag, PAGE_DOMAIN).exists()]
    return {tag: read_catalogue(tag, PAGE_DOMAIN) for tag in tags}


def _describe(catalogue: Catalog, keys: list[str]) -> dict[str, object]:
    messages = {_key(message): message for message in catalogue}
    return {
        "is_machine_made": catalogue.last_translator == MACHINE,
        "plural_forms": list(map(gettext.c2py(catalogue.plural_expr), _PLURAL_COUNTS)),
        "translations": [_forms(messages.get(key)) for key in keys],
    }


def _is_the_server_s(message: Message) -> bool:
    return any(path.endswith(".py") for path, _ in message.locations)


def _key(message: Message) -> str:
    english = message.id if isinstance(message.id, str) else message.id[0]
    return f"{message.context}\x04{english}" if message.context else english


def _forms(message: Message | None) -> list[str]:
    """None for one that is missing, unfinished or fuzzy, which then stays English."""
    if message is None or message.fuzzy or not message.string:
        return []
    forms = [message.string] if isinstance(message.string, str) else list(message.string)
    return forms if all(forms) else []
