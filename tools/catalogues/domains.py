"""Which source files' messages go into which catalogue."""

from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from tools.catalogues.page_markup import extract_markup

from ballotmesh.support.catalogues import LOCALES, PAGE_DOMAIN

PACKAGE = LOCALES.parent
# A file belongs to the first domain that has a folder of its.
DOMAINS = {
    # With the server's refusals, which the page looks up.
    PAGE_DOMAIN: (
        "apps/server/page",
        "apps/server/refusals.py",
        "roles/officer/polling/entitlements.py",
        "roles/officer/polling/remote.py",
        "roles/officer/return_codes/releasing.py",
    ),
    "site": ("apps/site",),
    "booth": ("apps/kiosk", "roles/booth"),
    "post": ("roles/registrar",),
    "ballot": ("model",),
    "results": (".",),
}
_PAGE = PACKAGE / "apps/server/page/index.html"
_JINJA = "jinja2.ext:babel_extract"
_EXTRACTORS = {".py": "python", ".js": "javascript", ".j2": _JINJA, ".html": _JINJA, ".txt": _JINJA}
_OPTIONS = {"trimmed": "1", "newstyle_gettext": "1", "silent": "", "parse_template_string": True}


def extract(domain: str) -> Catalog:
    """Its messages as the source has them now."""
    template = Catalog()
    for path in _sources(domain):
        found = extract_from_file(
            extract_markup if path == _PAGE else _EXTRACTORS[path.suffix],
            path,
            comment_tags=["Translators:"],
            options=_OPTIONS,
            strip_comment_tags=True,
        )
        place = path.relative_to(PACKAGE).as_posix()
        for line, message, comments, context in found:
            template.add(message, None, [(place, line)], auto_comments=comments, context=context)
    return template


def _sources(domain: str) -> Iterator[Path]:
    for path in sorted(PACKAGE.rglob("*")):
        is_ours = path.suffix in _EXTRACTORS and path.parent.name != "libraries"
        if is_ours and _domain_of(path) == domain and _may_have_messages(path):
            yield path


def _domain_of(path: Path) -> str:
    return next(
        domain
        for domain, folders in DOMAINS.items()
        if any(path.is_relative_to(PACKAGE / folder) for folder in folders)
    )


def _may_have_messages(path: Path) -> bool:
    return path.suffix != ".py" or b"support.language " in path.read_bytes()
