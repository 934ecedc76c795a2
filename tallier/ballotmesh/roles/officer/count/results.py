"""A counted election's totals, outcomes and turnout."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from ballotmesh.counting import Outcome, decide, describe_blanks, describe_outcome
from ballotmesh.model.manifest import Contest, Manifest
from ballotmesh.model.manifest.describing import describe_styles, describe_times
from ballotmesh.protocol.roll.facts import RollFacts
from ballotmesh.protocol.roll.wording import roll_particulars, turnout_line
from ballotmesh.record.withdrawals import Withdrawals
from ballotmesh.roles.officer.count.recount import mixed_outcome
from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.roles.officer.polling.box import BallotBox, Turnout
from ballotmesh.roles.officer.polling.closing import withdrawals_of
from ballotmesh.support.language import _, ngettext


@dataclass(frozen=True)
class Results:
    manifest: Manifest = field(repr=False, compare=False)
    contests: tuple[Outcome, ...]
    # For each contest's id. Only plaintext files show them: encrypted, they are blanks.
    over_votes: Mapping[str, int]
    turnout: Turnout
    withdrawals: Withdrawals = field(repr=False)
    # How many of the challenged ballots the boards decrypted.
    decrypted: int
    # The guardians whose keys were made up for by the others' backups.
    missing: tuple[int, ...]
    # Those of them who signed a wrong share.
    wrong: tuple[int, ...]
    # In a meeting's poll, each guardian's number in the panel, by which people know it.
    panel_numbers: tuple[int, ...] = ()
    # As it stood when the poll closed.
    roll: RollFacts | None = field(default=None, repr=False)
    # The guardians who shuffled the mixed contests, in turn, and those whose shuffles were false.
    mixers: tuple[int, ...] = ()
    false_mixers: tuple[int, ...] = ()
    # Challenged ballots that are past the charter's number, so that only their nonces open them.
    beyond_charter: int = 0

    @property
    def totals(self) -> dict[str, dict[str, int]]:
        return {outcome.contest.id: dict(outcome.votes) for outcome in self.contests}

    @property
    def with_written_names(self) -> list[Outcome]:
        """The only ones that can still change, by a merge."""
        return [outcome for outcome in self.contests if (outcome.unmerged or outcome).written]

    @property
    def times(self) -> list[str]:
        return describe_times(self.manifest)

    @property
    def styles(self) -> list[str]:
        return describe_styles(self.manifest)

    @property
    def notes(self) -> list[str]:
        """Sentences on ballots that are not in the totals."""
        turnout, notes = self.turnout, []
        if self.beyond_charter:
            notes.append(
                f"The boards decrypted {self.decrypted:,} of the {turnout.challenged:,} challenged "
                "ballots, the most that the charter allows."
            )
        if turnout.withdrawn:
            notes.append(
                f"Ballots withdrawn by the officer, and not counted: {turnout.withdrawn:,}."
            )
        return notes

    @property
    def summary(self) -> list[str]:
        """Sentences on the ballots, the roll and the guardians, to follow the contests."""
        lines = [f"Ballots: {self.turnout.cast:,} cast, {self.turnout.challenged:,} challenged."]
        lines += [turnout_line(self.roll), *roll_particulars(self.roll)] if self.roll else []
        lines += self.notes
        for number in self.missing:
            deed = "signed a wrong share" if number in self.wrong else "was missing"
            lines.append(
                f"Guardian {self._known_as(number)} {deed}; the others made up for it from their "
                "backups."
            )
        return lines + self.mixing

    @property
    def mixing(self) -> list[str]:
        """Sentences on who shuffled the ballots."""
        mixers = ", ".join(str(self._known_as(number)) for number in self.mixers)
        mixed = ngettext(
            "The ballots were mixed by the holder of guardian %(guardians)s.",
            "The ballots were mixed by the holders of guardians %(guardians)s.",
            len(self.mixers),
            guardians=mixers,
        )
        return ([mixed] if mixers else []) + [
            _("Guardian %(guardian)s signed a false shuffle, which was left out.", guardian=number)
            for number in map(self._known_as, self.false_mixers)
        ]

    def _known_as(self, guardian: int) -> int:
        return self.panel_numbers[guardian - 1] if self.panel_numbers else guardian

    def decision(self, outcome: Outcome) -> list[str]:
        return describe_outcome(outcome)

    def blanks(self, outcome: Outcome) -> str:
        return describe_blanks(outcome, self.over_votes[outcome.contest.id])


def results_of(election: Election) -> Results:
    election.require("show the results", Phase.COUNTED)
    votes: dict[str, dict[str, int]] = defaultdict(dict)
    weights, stored = {}, election.store.count
    for contest_id, selection_id, most, count in stored.totals():
        votes[contest_id][selection_id], weights[contest_id] = count, most
    present = stored.present()
    contests, over_voted = election.manifest.contests, election.store.batches.over_votes()
    roll = election.roll.facts(election.manifest)
    ballots, entitled = (roll.cast_in_contest, roll.weight_in_contest) if roll else (weights, {})
    decimals = roll.weight_decimals if roll else 0

    def outcome_of(contest: Contest) -> Outcome:
        key = contest.id
        if contest.is_mixed:
            return mixed_outcome(election, contest, entitled.get(key))
        return decide(contest, votes[key], ballots[key], weights[key], entitled.get(key), decimals)

    turnout = BallotBox(election).turnout()
    return Results(
        election.manifest,
        tuple(map(outcome_of, contests)),
        {c.id: over_voted.get(c.id, 0) for c in contests},
        turnout,
        withdrawals_of(election),
        stored.decrypted_ballots(),
        tuple(number for number in election.charter.guardians if number not in present),
        tuple(sorted(stored.wrong_guardians())),
        () if election.is_lone else election.charter.panel_numbers,
        roll,
        tuple(turn.guardian for turn in election.store.mix.turns()),
        tuple(election.store.mix.false_mixers()),
        _beyond_charter(election, turnout),
    )


def _beyond_charter(election: Election, turnout: Turnout) -> int:
    """The boards decrypt nothing of a challenged ballot that has only mixed contests."""
    if not election.manifest.mixed_contests:
        return turnout.challenged - election.store.count.decrypted_ballots()
    if not election.manifest.summed_contests:
        return 0
    return max(turnout.challenged - election.charter.terms.most_challenged, 0)
