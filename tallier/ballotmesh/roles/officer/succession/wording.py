"""What the officer is told before and after a succession."""

from collections.abc import Iterator

from ballotmesh.protocol.succession import OFFICER
from ballotmesh.protocol.succession_wording import second_count_text, successor_words
from ballotmesh.roles.officer.file_names import SUCCESSIONS_NAME
from ballotmesh.roles.officer.succession.keeping import Held, founding_of, uncounted_polls
from ballotmesh.roles.officer.succession.notice import Notice
from ballotmesh.roles.officer.succession.replacing import SuccessionStatus
from ballotmesh.support.text import printable

CANCELLED = (
    "The proposal is withdrawn. Have each holder who approved it run `ballotmesh guardian "
    "--withdraw`: until then their boards go on signing for it."
)


def describe_proposal(held: Held, notice: Notice) -> Iterator[str]:
    if (proposed := notice.proposed) is None:
        return
    lineage, spare = notice.terms.lineage, printable(proposed.successor.name)
    if proposed.number == OFFICER:
        yield (
            f"The boards still obey the old computer, until {lineage.quorum} holders approve this "
            "one. Tell them what happened, and read out these words:"
        )
    else:
        yield (
            f"{spare} takes the place of {lineage.name(proposed.number)} once its holder and "
            f"{lineage.quorum} others approve. Its holder reads out these words to them:"
        )
    yield f"  {successor_words(proposed)}"
    yield (
        "Holders are asked in `ballotmesh attend`. Those elsewhere run `ballotmesh guardian` on "
        f"{held.folder / SUCCESSIONS_NAME}, and then bring their boards."
    )
    if notice.awaits_retirement:
        yield "The old board's holder first has it erase itself, so this costs no safety."
    elif proposed.number != OFFICER and not proposed.is_retirement:
        yield from _describe_cost(held, proposed.number)


def describe_status(held: Held, status: SuccessionStatus) -> Iterator[str]:
    if status.is_complete:
        yield "The succession is complete. Make a new backup: the old ones do not know of it."
    else:
        yield "The succession is enacted, and the hand-over is not finished."
    for inheritance in status.polls:
        election, charter = inheritance.election, inheritance.election.charter
        poll = "" if election.is_lone else f"Poll {election.number}: "
        for number in filter(charter.successions_of, charter.guardians):
            state = "has its key and every backup."
            if number in inheritance.incomplete:
                state = "does not have all that it needs yet, and counts as missing."
            yield f"{poll}{_by_seat(held, charter.seat_of(number))} {state}"
        for number, trouble in inheritance.troubles.items():
            if charter.seat_of(number) not in status.unaware:
                yield f"{poll}{_by_seat(held, charter.seat_of(number))} {trouble}"
    for seat, trouble in status.unaware.items():
        yield f"{_by_seat(held, seat)} {trouble}"
    if not status.is_complete:
        yield (
            "A spare needs one value from each other guardian. Run `ballotmesh replace` again when "
            "they are switched on, or replace those that are lost or faulty too."
        )


def _by_seat(held: Held, seat: int) -> str:
    return f"Guardian {seat} ({printable(founding_of(held).member(seat).name)})"


def _describe_cost(held: Held, seat: int) -> Iterator[str]:
    charters = (election.charter for election in uncounted_polls(held))
    cheats = [
        charter.cheats_for_second_count - 1
        for charter in charters
        if seat in map(charter.seat_of, charter.guardians)
    ]
    if cheats:
        yield f"Holders will be told: {second_count_text(min(cheats))}"
