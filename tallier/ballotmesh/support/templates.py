"""Templates of HTML or plain text, in which users' text stays text."""

from collections.abc import Callable
from pathlib import Path

import jinja2
from jinja2.nodes import EvalContext
from markupsafe import Markup

from ballotmesh.support import language
from ballotmesh.support.fingerprints import fingerprint_text
from ballotmesh.support.language_tags import direction_of
from ballotmesh.support.quoting import as_element, as_html, language_of, unquoted
from ballotmesh.support.text import printable


def load_template(path: Path, **helpers: object) -> jinja2.Template:
    """The template, and any that it includes, can use `helpers` by name."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(path.parent),
        autoescape=not path.name.endswith(".txt.j2"),
        undefined=jinja2.StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    make_translatable(templates)
    templates.filters["fingerprint"] = fingerprint_text
    templates.globals |= helpers
    return templates.get_template(path.name)


def make_translatable(templates: jinja2.Environment) -> None:
    """A template is compiled once, and is in the language that is spoken as it is rendered."""
    templates.add_extension("jinja2.ext.i18n")
    templates.newstyle_gettext = True  # type: ignore[attr-defined]
    templates.policies["ext.i18n.trimmed"] = True
    templates.filters |= {"number": language.number, "direction": direction_of}
    templates.filters |= {"sentence": as_html, "isolated": as_element, "unquoted": unquoted}
    templates.filters |= {"percent": language.percent, "language_of": language_of}
    templates.globals["language"] = _Spoken()
    for name in ("gettext", "ngettext", "pgettext"):
        templates.globals[name] = _translator(name)


class _Spoken:
    def __getattr__(self, name: str) -> object:
        return getattr(language.current(), name)


def _translator(name: str) -> Callable[..., str]:
    """Jinja's own would put values into markup without passing them through `finalize`."""

    @jinja2.pass_eval_context
    def translate(context: EvalContext, /, *message: str | int, **values: object) -> str:
        if isinstance(count := message[-1], int):
            values.setdefault("num", language.number(count))
        text: str = getattr(language.current().translations, name)(*message)
        shown = {key: _as_text(value) for key, value in values.items()}
        return (Markup(text) if context.autoescape else text) % shown

    return translate


def _as_text(value: object) -> object:
    """What a macro returns is markup, whose parts have been through here."""
    return value if hasattr(value, "__html__") else printable(str(value))
