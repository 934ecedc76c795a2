"""A member who does just what her card says, and the altered pages that try to fool her."""

import re
from enum import Enum
from pathlib import Path

from helpers.cards import codes_on

from ballotmesh.apps.server.app import PAGE_FOLDER

MALWARE = Path(__file__).with_name("malware.js").read_text("utf-8")
# Each passage of the page, and what the altered page has in its place.
_ALTERATIONS = {
    "voting.js": {
        "{ id, style, ...votes,": "{ id, style, marks: malware.encrypts(votes.marks),",
        "marks: votes.marks, isCast": "marks: malware.opens(votes.marks), isCast",
        "    if (isCast) vote.noteCasting();": """
            const screen = await malware.insteadOfCasting();
            if (screen) return show(screen), pressed();""",
        "    this.#vote = vote;": """
            this.#vote = vote;
            globalThis.castUnseen = async (marks) => {
              const { style, now, cast } = await vote.lookUp();
              const { codeSeed } = election, id = `remote-${toHex(randomBytes(ID_BYTES))}`;
              const plain = { id, style, marks, codeSeed, timestamp: now() };
              const ballot = await engine.run("encrypt", plain);
              const claim = JSON.stringify(await this.#claim(ballot, undefined, cast + 1));
              await election.ask("ballot", ballot.data, { "Ballotmesh-Claim": claim });
            };""",
    },
    "return-codes.js": {
        "const opened =": "let opened =",
        "    if (opened) {": """
            ({ opened, number: counter } = await malware.shows(opened, counter));
            const screen = malware.insteadOfCodes();
            if (screen) return show(screen), pressed();
            if (opened) {""",
    },
}


def infect(phone):
    """The server is honest, and the phone changes the page as it arrives."""
    for name, changes in _ALTERATIONS.items():
        source = (PAGE_FOLDER / name).read_text("utf-8")
        for passage, replacement in changes.items():
            assert source.count(passage) == 1, passage
            source = source.replace(passage, replacement)
        phone.network.answer(f"/{name}", source)
    phone.network.preludes.append(MALWARE)


class Advice(Enum):
    """What the card tells her, in its own words."""

    TICK = "If all match, tick the column"
    NO_CODES = "If you see no codes, your vote is not checked"
    DIFFERS = "a code differs or is missing"
    NOT_HERS = "you learn of a ballot that you did not cast"
    HIGHER = "a higher number comes after you ticked a column"
    NO_COLUMN = "the number is 4 or more"


class CarefulMember:
    """She knows only her card, her e-mails, what she meant and how often she pressed "Cast"."""

    def __init__(self, card, read_mail):
        self.card, self._read_mail = card, read_mail
        self._meant, self._presses, self._ticked = (), 0, None

    def vote(self, phone, *names):
        phone.encrypt(*names)
        phone.press("Cast my ballot")
        phone.find("main form:not(:has([value=cast]))")
        self._meant, self._presses = names, self._presses + 1

    def highest_number(self):
        subjects = (message["Subject"] for message in self._read_mail())
        return max((int(re.match(r"Ballot number (\d+)", one)[1]) for one in subjects), default=0)

    def check(self, phone):
        """Everything on the card that applies."""
        shown, number = codes_on(phone), self.highest_number()
        has_column = number in (1, 2, 3)
        matches = has_column and shown == self.card.codes_for(self._meant, number)
        self._ticked = number if matches else None
        return self._advice(
            {
                Advice.TICK: matches,
                Advice.NO_CODES: not shown,
                Advice.DIFFERS: shown and has_column and not matches,
                Advice.NOT_HERS: number > self._presses,
                Advice.NO_COLUMN: number > 3,
            }
        )

    def read_mail_later(self):
        number = self.highest_number()
        return self._advice(
            {Advice.HIGHER: number > self._ticked, Advice.NOT_HERS: number > self._presses}
        )

    def _advice(self, cases):
        advice = {one for one, applies in cases.items() if applies}
        assert all(one.value in self.card.text for one in advice)
        return advice
