"""Brings the catalogues up to date with the source. An empty folder in locales/ gets new ones."""

import sys

from babel.messages import Catalog
from babel.messages.pofile import write_po
from tools.catalogues.domains import DOMAINS, extract

from ballotmesh.support.catalogues import LOCALES, MACHINE, catalogue_path, read_catalogue


def renew(tag: str, domain: str, template: Catalog) -> None:
    path = catalogue_path(tag, domain)
    catalogue = read_catalogue(tag, domain) if path.exists() else _empty(tag)
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)


def _empty(tag: str) -> Catalog:
    catalogue = Catalog(
        tag.replace("-", "_"),
        header_comment="# See docs/languages.md.",
        project="Ballotmesh",
        version="0.1",
        last_translator=MACHINE,
        language_team="none",
        fuzzy=False,
    )
    catalogue.msgid_bugs_address = ""
    catalogue.revision_date = catalogue.creation_date
    return catalogue


def main(domains: list[str]) -> None:
    for domain in domains or DOMAINS:
        template = extract(domain)
        for folder in LOCALES.glob("*/"):
            renew(folder.name, domain, template)


if __name__ == "__main__":
    main(sys.argv[1:])
