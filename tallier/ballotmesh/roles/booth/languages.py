"""The languages that a booth offers: the ballot's own, and those of the catalogues."""

from contextlib import AbstractContextManager

from ballotmesh.model.manifest import Manifest
from ballotmesh.support.catalogues import catalogue_tags
from ballotmesh.support.errors import InputError
from ballotmesh.support.language import Language, _, current, speaking
from ballotmesh.support.language_tags import best_match, name_of, read_language


def machine_note() -> str:
    return _("Machine translation.") if current().is_machine_made else ""


class Languages:
    """It holds no voter's choice."""

    def __init__(self, manifest: Manifest, default: str | None = None) -> None:
        """`default` is as a person typed it. Without one, it is the ballot's main language."""
        self._manifest = manifest
        others = (tag for tag in catalogue_tags() if not best_match(tag, manifest.languages))
        self.offered = (*manifest.languages, *others)
        self.default = self.offered[0] if default is None else self._read(default)

    @property
    def must_ask(self) -> bool:
        """Whether the ballot itself is in several."""
        return len(self._manifest.languages) > 1

    def speaking(self, tag: str) -> AbstractContextManager[Language]:
        return speaking(tag, self.default, self.offered[0])

    def shortfall(self, tag: str) -> str:
        """What will not be in that language, for the voter."""
        with self.speaking(tag) as spoken:
            if tag not in self._manifest.languages:
                main = name_of(self.offered[0], spoken.tag)
                return _("The ballot itself is in %(language)s.", language=main)
            if not best_match(tag, [spoken.tag]):
                return _("The instructions are in %(language)s.", language=name_of(spoken.tag))
        return ""

    def _read(self, typed: str) -> str:
        if tag := best_match(read_language(typed) or typed, self.offered):
            return tag
        raise InputError(f"this booth has only {', '.join(self.offered)}", "--language")
