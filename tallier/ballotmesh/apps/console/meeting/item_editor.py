"""An item of the agenda, in the form and with the proofreading that a lone election has."""

from textual import on
from textual.app import ComposeResult
from textual.widgets import ContentSwitcher, Static

from ballotmesh.apps.console.backend import Backend
from ballotmesh.apps.console.dialogs.dialog import Dialog
from ballotmesh.apps.console.setup.ballot_form import BallotForm
from ballotmesh.apps.console.setup.proofreading import Proofreading
from ballotmesh.apps.console.steps.step import Page
from ballotmesh.model.manifest import Draft, Manifest

# A new item is kept here as it is typed, until it is on the agenda.
ITEM_DRAFT_NAME = "item-draft.toml"


class ItemEditor(Dialog[Draft | Manifest]):
    """Answers with a manifest only if the ballot was loaded as one."""

    def __init__(self, backend: Backend, draft: Draft, *, is_new: bool = False) -> None:
        """A new item that was left unfinished takes the place of `draft`."""
        super().__init__()
        self._draft = draft
        self._form = BallotForm(
            backend, "ballot", backend.folder / ITEM_DRAFT_NAME if is_new else None
        )
        self._proofreading = Proofreading(backend, "proofreading", "Once it is put to the vote")

    def compose(self) -> ComposeResult:
        yield Static("An item of the agenda. Esc goes back and changes nothing.", id="masthead")
        yield ContentSwitcher(self._form, self._proofreading, initial="ballot")

    def on_mount(self) -> None:
        self._form.fill(self._draft)
        self._form.take_focus()

    @on(BallotForm.Written)
    def _proofread(self, event: BallotForm.Written) -> None:
        self._written = event.draft or event.manifest
        self._proofreading.show(event.manifest)
        self._turn_to(self._proofreading)

    @on(Proofreading.Rejected)
    def _rejected(self) -> None:
        self._turn_to(self._form)

    @on(Proofreading.Accepted)
    def _accepted(self) -> None:
        self.dismiss(self._written)

    def _turn_to(self, page: Page) -> None:
        self.query_one(ContentSwitcher).current = page.id
        page.take_focus()
