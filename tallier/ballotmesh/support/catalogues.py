"""The gettext catalogues in locales/. They are read as translators save them."""

from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from ballotmesh.support.language_tags import ENGLISH

LOCALES = Path(__file__).parents[1] / "locales"
# The voting page looks these up itself.
PAGE_DOMAIN = "page"
# A catalogue's Last-Translator, until a person has been through it.
MACHINE = "Machine translation"


@cache
def catalogue_tags() -> tuple[str, ...]:
    """English, which needs no catalogue, comes first."""
    return (ENGLISH, *sorted({path.parent.name for path in LOCALES.glob("*/*.po")}))


def catalogue_path(tag: str, domain: str) -> Path:
    return LOCALES / tag / f"{domain}.po"


@cache
def read_catalogue(tag: str, domain: str) -> Catalog:
    with catalogue_path(tag, domain).open("rb") as file:
        return read_po(file, abort_invalid=True)


def _python_catalogues(tag: str) -> list[Catalog]:
    domains = sorted(path.stem for path in (LOCALES / tag).glob("*.po"))
    return [read_catalogue(tag, domain) for domain in domains if domain != PAGE_DOMAIN]


@cache
def is_machine_made(tag: str) -> bool:
    return any(catalogue.last_translator == MACHINE for catalogue in _python_catalogues(tag))


@cache
def translations(tag: str) -> NullTranslations:
    """A message that is missing or fuzzy stays English."""
    chain = NullTranslations()
    for catalogue in _python_catalogues(tag):
        write_mo(compiled := BytesIO(), catalogue)
        chain.add_fallback(GNUTranslations(BytesIO(compiled.getvalue())))
    return chain
