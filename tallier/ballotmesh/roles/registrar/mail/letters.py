"""E-mails each member their voting code. A return-code card is never e-mailed."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ballotmesh.protocol.roll.codes import CODE_PATTERN, signer_for
from ballotmesh.roles.registrar.directory import Enrolled
from ballotmesh.roles.registrar.letters import TABLE_NAME, mailing
from ballotmesh.roles.registrar.mail.addresses import smtp_address
from ballotmesh.roles.registrar.mail.desk import MailDesk, Unreached, lack_of_address, letter_to
from ballotmesh.roles.registrar.mail.messages import Wording, message_to
from ballotmesh.roles.registrar.mail.outbox import Password, open_outbox
from ballotmesh.roles.registrar.mail.rounds import Outcome, Round
from ballotmesh.roles.registrar.office import LETTERS_NAME, Registrar
from ballotmesh.roles.registrar.stationery import weight_of
from ballotmesh.store.mail import MailKind
from ballotmesh.support.errors import InputError
from ballotmesh.support.files import discard, open_binary
from ballotmesh.support.limits import MIB
from ballotmesh.support.progress import Progress, unwatched
from ballotmesh.support.textfile import as_text

TO_POST_NAME = f"{LETTERS_NAME}-to-post"
_MOST_TABLE_BYTES = 4096 * MIB
_NO_CODE = f"their code is in no {TABLE_NAME} here. Put the file back, or reissue"
_BY_POST = "post the replacement with its card. To e-mail it anyway, give --member"


class Codes:
    """The codes in the mail merges, each known by the key that follows from it.

    No other cell is read. So a table that was sorted, edited or saved again cannot give one
    member's code to another, and a cancelled code is nobody's.
    """

    def __init__(self, registrar: Registrar) -> None:
        self._folder, self._pinned = registrar.folder, registrar.public.scope.pinned
        self._codes: dict[bytes, str] = {}
        self._read: set[Path] = set()
        self._read_new_tables()

    def of(self, found: Enrolled) -> str | None:
        if found.credential != found.key and found.credential not in self._codes:
            self._read_new_tables()
        return self._codes.get(found.credential)

    def _read_new_tables(self) -> None:
        for path in set(self._folder.glob(f"{LETTERS_NAME}*/{TABLE_NAME}")) - self._read:
            with open_binary(path, _MOST_TABLE_BYTES) as file, as_text(file) as lines:
                for code in (code for line in lines for code in set(CODE_PATTERN.findall(line))):
                    # Some other cell may look like a code.
                    with suppress(InputError):
                        self._codes[signer_for(code, self._pinned).public_key] = code
            self._read.add(path)


@dataclass
class LetterStatus:
    sent: int
    waiting: int
    unreached: list[Unreached]


def send_letters(
    desk: MailDesk,
    password: Password,
    only: Sequence[str] = (),
    notify: Callable[[str], None] = lambda _message: None,
    progress: Progress = unwatched,
) -> tuple[Outcome, Path | None]:
    """To the members in `only`, even a second time, or else to all who have not had theirs.

    Also returns the folder of the letters to print for those whom e-mail does not reach.
    """
    registrar = desk.registrar
    members = {one.key: one for one in map(registrar.find, only)}
    members = members or {one.key: one for one in registrar.directory.everyone()}
    codes = Codes(registrar)

    def is_held_back(found: Enrolled) -> bool:
        return not only and _goes_by_post(registrar, found)

    lost = {
        key: Unreached.of(one, _NO_CODE)
        for key, one in members.items()
        if not codes.of(one) and not lack_of_address(one) and not is_held_back(one)
        if only or not desk.has_reached(letter_to(one), one)
    }

    def wording_for(found: Enrolled) -> Wording | None:
        if is_held_back(found):
            notify(str(Unreached.of(found, _BY_POST)))
            return None
        if code := codes.of(found):
            return _letter(registrar, found, code)
        lost[found.key] = Unreached.of(found, _NO_CODE)
        return None

    with open_outbox(desk, MailKind.LETTER, password) as outbox:
        with_codes = (one for key, one in members.items() if key not in lost)
        sending = Round(outbox, letter_to, wording_for, notify)
        outcome = sending.send(with_codes, progress, again=bool(only))
        outcome.refused |= lost
        if only or outcome.failure:
            return outcome, None
        unreached = outcome.without_address | outcome.refused
        return outcome, _write_to_post(registrar, codes, filter(unreached.get, members))


def letter_status(desk: MailDesk) -> LetterStatus:
    status = LetterStatus(0, 0, [])
    for found in desk.registrar.directory.everyone():
        attempt = desk.journal.last_attempt(letter_to(found))
        refusal = (
            attempt.reason
            if attempt and attempt.address == smtp_address(found.member.email)
            else ""
        )
        if desk.has_reached(letter_to(found), found):
            status.sent += 1
        elif reason := lack_of_address(found) or refusal:
            status.unreached.append(Unreached.of(found, reason))
        elif _goes_by_post(desk.registrar, found):
            status.unreached.append(Unreached.of(found, _BY_POST))
        else:
            status.waiting += 1
    return status


def _goes_by_post(registrar: Registrar, found: Enrolled) -> bool:
    """A member may have a new code because her phone cheated, and read e-mail on that phone."""
    has_card = registrar.public.style_with_codes(found.member.group) is not None
    return has_card and found.credential != found.key


def _letter(registrar: Registrar, found: Enrolled, code: str) -> Wording:
    return message_to(
        found.member,
        registrar.stationery(is_replacement=found.credential != found.key),
        "letter",
        code=code,
        has_card=bool(registrar.public.style_with_codes(found.member.group)),
        weight=weight_of(registrar.roll.shown_weight(found.credential)),
    )


def _write_to_post(registrar: Registrar, codes: Codes, keys: Iterable[bytes]) -> Path | None:
    """Only first letters. A replacement has a folder of its own."""
    folder, members = registrar.folder / TO_POST_NAME, map(registrar.directory.current, keys)
    letters = [
        (one, code)
        for one in members
        if one and one.credential == one.key
        if (code := codes.of(one))
    ]
    if not letters:
        discard(folder)
        return None
    with mailing(folder, registrar.stationery(), ("member", "name", "address")) as to_post:
        for found, code in letters:
            member = found.member
            member = replace(member, cells=(member.label, member.name, member.address))
            to_post.add(member, code, registrar.roll.shown_weight(found.credential))
    return folder
