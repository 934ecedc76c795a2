"""Verifies a record, or a closed ballot box, in stages that each rely on the one before."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from ballotmesh.counting import Outcome, decide, decide_mixed
from ballotmesh.model.manifest import Contest, parse_manifest
from ballotmesh.model.manifest.translation_checks import fault_warnings
from ballotmesh.protocol import Certificate
from ballotmesh.protocol.log import Witness
from ballotmesh.protocol.mixing import Chain, Withdrawn, papers_in
from ballotmesh.protocol.roll.wording import roll_lines
from ballotmesh.protocol.succession_wording import succession_lines
from ballotmesh.record import totals_only
from ballotmesh.record.answers import check_answers
from ballotmesh.record.ballot_files import BallotFile, BallotFileChecker
from ballotmesh.record.box import Box
from ballotmesh.record.extensions import (
    breaks_note,
    check_approvals,
    check_ceremony,
    check_extensions,
    declared_breaks,
    extensions_note,
    key_note,
)
from ballotmesh.record.heads import hold_to_heads, require_of_poll
from ballotmesh.record.log_audit import audit_log
from ballotmesh.record.merges import MERGES_NAME, read_merges
from ballotmesh.record.mixing import (
    TURNS,
    TurnWatcher,
    check_turns,
    mixing_notes,
    read_withdrawn,
    withdrawn_notes,
)
from ballotmesh.record.report import Extensions, Opinion, Report
from ballotmesh.record.roll_audit import has_roll
from ballotmesh.record.single_reading import Copier, SingleReading
from ballotmesh.record.withdrawals import Withdrawals, check_withdrawals
from ballotmesh.store.checkpoint import Checkpoint
from ballotmesh.store.ledger import Ledger, temporary_ledger
from ballotmesh.suites import BallotScheme, BoxFacts
from ballotmesh.suites.base import record_names as names
from ballotmesh.suites.base.problems import CheckError, Problem, noting
from ballotmesh.suites.base.record_format import Keys, RecordFormat, SecondOpinion, Totals
from ballotmesh.suites.base.record_json import parse_device
from ballotmesh.suites.base.record_source import open_record, read_file
from ballotmesh.suites.registry import format_of
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError, reading
from ballotmesh.support.fingerprints import parse_fingerprint
from ballotmesh.support.progress import Progress, unwatched
from ballotmesh.support.runners import Runner, open_runner
from ballotmesh.support.workers import batches, even_batch_bytes

_NOTED_TRANSLATIONS = 10


def verify_record(
    path: Path,
    *,
    closed_box: bool = False,
    expect: str | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    checkpoint: Path | None = None,
    progress: Progress = unwatched,
    look_for: bytes = b"",
    copier: Copier | None = None,
    with_electionguard: bool = False,
    on_turn: TurnWatcher | None = None,
    witnesses: Sequence[Witness] = (),
) -> Report:
    """What is wrong with a record is in the report. InputError means it could not be judged.

    A record that declares itself to be without its ballots is checked on what it has. It is never
    valid, and the report's `unchecked` says what is left out.

    With `closed_box`, everything but the decryption is checked. `expect` is the fingerprint of the
    election's key or panel. `look_for` is a ballot's code, whose state the report then gives.
    `copier` is given the very bytes that are judged. With `with_electionguard`, a record that
    passes must then pass that library's checks too. `on_turn` is given each turn of the mix that
    has passed. The record's log must extend every head of the `witnesses`.
    """
    if expect is not None:
        parse_fingerprint(expect)
    report = Report()
    with (
        reading(path),
        open_record(path) as opened,
        temporary_ledger() as ledger,
        open_runner(jobs, cluster) as runner,
        noting(report.problems),
    ):
        source = SingleReading(opened, ledger, copier, keep_digests=with_electionguard)
        record_format, opinion = format_of(source), None
        if with_electionguard:
            if source.has(totals_only.MARKER):
                raise InputError(
                    "holds only the totals, which electionguard cannot check. Leave out "
                    "--with-electionguard."
                )
            opinion = record_format.second_opinion()(source.read_again, ledger, runner, progress)
            report.second_opinion = Opinion(opinion.name)
        record_format.check_parameters(source)
        verification = _Verification(
            source, record_format, ledger, runner, checkpoint, progress, on_turn, witnesses, report
        )
        if source.has(totals_only.MARKER):
            verification.run_on_totals(closed_box, expect)
        else:
            verification.run(closed_box, expect, opinion)
        report.found = ledger.state_of(look_for)
        report.found_is_claimed = ledger.roll.claim(look_for) is not None
    if len(report.problems) >= limits.MAX_PROBLEMS:
        del report.problems[limits.MAX_PROBLEMS :]
        report.notes.append(f"Checking stopped after {limits.MAX_PROBLEMS:,} problems.")
    return report


def _successions(certificate: Certificate | None) -> list[str]:
    return succession_lines(certificate.charter) if certificate else []


@dataclass
class _Verification:
    source: SingleReading
    record_format: RecordFormat
    ledger: Ledger
    runner: Runner
    checkpoint_path: Path | None
    progress: Progress
    on_turn: TurnWatcher | None
    witnesses: Sequence[Witness]
    report: Report

    def run(self, closed_box: bool, expect: str | None, opinion: SecondOpinion | None) -> None:
        report = self.report
        keys = self._check_keys(closed_box)
        if keys is None:
            return
        box = self._check_ballots(keys.scheme)
        if report.problems:
            return
        self._note(self.record_format.sums_problems(self.source, box.tally))
        self._note(self._chain_problems(keys.scheme))
        if report.problems:
            return
        facts = box.facts()

        totals = {} if closed_box else self._check_decryptions(keys, facts)
        if report.problems:
            return
        self._check_extensions(keys.scheme, facts, closed_box, expect)
        if opinion:
            report.second_opinion = found = Opinion(opinion.name, agrees=False)
            for statement in opinion.check(None if closed_box else totals):
                found.checked.append(statement)
            found.agrees = True
        if not closed_box:
            withdrawn = report.extensions.withdrawn if report.extensions else {}
            self._give_results(keys.scheme, totals, facts, withdrawn)
        report.facts = facts

    def run_on_totals(self, closed_box: bool, expect: str | None) -> None:
        report = self.report
        report.unchecked = totals_only.unchecked([])
        if closed_box or self.witnesses or not self.record_format.totals_names:
            detail = "this record holds only the totals, and the ballots are needed"
            raise CheckError("format", totals_only.MARKER, detail)
        keys = self._check_keys(closed_box)
        if keys is None:
            return
        manifest = keys.scheme.manifest
        report.unchecked = totals_only.unchecked([manifest])
        stated = self.record_format.stated_facts(self.source, keys.scheme)
        totals = self._check_decryptions(keys, stated)
        if not report.problems:
            report.certificate = check_ceremony(self.source, keys.scheme, expect)
            report.notes += [key_note(report.certificate), *_successions(report.certificate)]
            withdrawn = read_withdrawn(self.source, manifest)
            report.notes += withdrawn_notes(manifest, withdrawn)
            self._give_results(keys.scheme, totals, stated, withdrawn)

    def _give_results(
        self, scheme: BallotScheme, totals: Totals, facts: BoxFacts, withdrawn: Withdrawn
    ) -> None:
        report, extensions = self.report, self.report.extensions
        roll, mix = (extensions.roll, extensions.chain) if extensions else (None, None)
        ballots, weights = facts.ballots_in_contest, facts.weight_in_contest
        entitled, decimals = (roll.weight_in_contest, roll.weight_decimals) if roll else ({}, 0)
        decrypted, guardians = check_answers(
            self.source, scheme, ballots, mix, withdrawn, self.ledger, self.runner, self.progress
        )
        report.present = report.present or tuple(sorted(guardians))
        merges = report.merges = read_merges(self.source, scheme.manifest, report.certificate)

        def outcome_of(contest: Contest) -> Outcome:
            key = contest.id
            if not contest.is_mixed:
                cast = ballots[key], weights[key]
                return decide(contest, totals[key], *cast, entitled.get(key), decimals)
            self.progress(f"Counting {contest.name}", 0, 0)
            papers = papers_in(scheme.context, contest, decrypted[key])
            try:
                return decide_mixed(
                    papers, withdrawn.get(key, ()), merges.get(key), entitled.get(key)
                )
            except InputError as error:
                raise CheckError("merges", MERGES_NAME, error.cause) from None

        report.outcomes = list(map(outcome_of, scheme.manifest.contests))
        report.totals = {outcome.contest.id: dict(outcome.votes) for outcome in report.outcomes}
        report.decrypted = decrypted
        # Only a note, since the words that it goes by are no part of the record's format.
        report.notes += islice(fault_warnings(scheme.manifest), _NOTED_TRANSLATIONS)

    def _check_keys(self, closed_box: bool) -> Keys | None:
        report, tally_name = self.report, self.record_format.tally_name
        if not closed_box and not self.source.has(tally_name):
            detail = "it is missing; to audit a ballot box before the count, give --closed-box"
            raise CheckError("format", tally_name, detail)
        self.progress("Checking the guardians' keys", 0, 0)
        manifest_bytes = self.source.read(names.MANIFEST, limits.MAX_MANIFEST_BYTES)
        manifest = parse_manifest(manifest_bytes, self.source.path / names.MANIFEST)
        keys = self.record_format.check_keys(self.source, manifest, self.ledger, report.problems)
        report.scheme = keys.scheme if keys else None
        return keys

    def _check_extensions(
        self, scheme: BallotScheme, facts: BoxFacts, closed_box: bool, expect: str | None
    ) -> None:
        """Checks Ballotmesh's own files, once all that the format defines has passed."""
        report, source, ledger = self.report, self.source, self.ledger
        withdrawals = check_withdrawals(source, ledger.state_of)
        extensions = check_extensions(source, scheme, facts, expect, ledger, self.progress)
        require_of_poll(self.witnesses, extensions.certificate if extensions else None)
        if extensions and extensions.roll:
            extensions = self._with_log(extensions, scheme, withdrawals)
        if extensions and scheme.manifest.mixed_contests:
            extensions = self._with_mix(extensions, scheme, closed_box)
        if extensions and not closed_box:
            extensions = replace(extensions, approvers=check_approvals(source, extensions.request))
        report.extensions = extensions
        report.certificate = extensions.certificate if extensions else None
        report.withdrawn = withdrawals.ballots
        report.notes += [*withdrawals.notes, extensions_note(extensions)]
        report.notes += _successions(report.certificate)
        if extensions and extensions.chain:
            report.notes += mixing_notes(extensions.chain)
            report.notes += withdrawn_notes(scheme.manifest, extensions.withdrawn)
        if report.extensions and report.extensions.roll:
            is_lone = report.extensions.certificate.panel is None
            report.notes += roll_lines(report.extensions.roll, is_lone=is_lone)
            report.notes += report.extensions.log.notes if report.extensions.log else ()
        elif facts.weight_in_contest != facts.ballots_in_contest:
            detail = "its ballots are weighted, and it has no roll to give them their weights"
            raise CheckError("weight", self.record_format.ballot_folders[0], detail)

    def _with_log(
        self, extensions: Extensions, scheme: BallotScheme, withdrawals: Withdrawals
    ) -> Extensions:
        self.progress("Checking the log", 0, 0)
        certificate, withdrawn = extensions.certificate, set(chain(*withdrawals.batches))
        log = audit_log(self.source, certificate, self.ledger, withdrawn)
        log = hold_to_heads(log, self.witnesses, certificate, scheme, self.ledger)
        return replace(extensions, log=log)

    def _with_mix(
        self, extensions: Extensions, scheme: BallotScheme, closed_box: bool
    ) -> Extensions:
        manifest, facts, roll = scheme.manifest, extensions.facts, extensions.roll
        if roll and roll.is_weighted:
            detail = "its members have weights, which a mixed contest cannot honour"
            raise CheckError("weight", names.MANIFEST, detail)
        withdrawn = read_withdrawn(self.source, manifest)
        start = Chain.start(extensions.certificate, manifest, facts.fingerprint, facts.lists)
        with self._checkpoint(scheme) as saved:
            mix = check_turns(self.source, start, saved, self.runner, self.progress, self.on_turn)
        if not (closed_box or mix.is_complete):
            detail = "fewer than a quorum mixed the ballots, so the answers may be traced to voters"
            raise CheckError("mixers", TURNS, detail)
        return replace(extensions, chain=mix, withdrawn=withdrawn)

    def _check_ballots(self, scheme: BallotScheme) -> Box:
        folders = self.record_format.ballot_folders
        max_bytes = self.record_format.max_ballot_file_bytes(scheme)
        listings = [self.ledger.list_folder(self.source, folder) for folder in folders]
        count, size_bytes = map(sum, zip(*listings, strict=True))
        batch_bytes = even_batch_bytes(size_bytes, self.runner.width)
        listed = chain.from_iterable(map(self.ledger.files, folders))
        load = self.source.handle if self.runner.sees_our_files else self.source.read
        checker = BallotFileChecker(scheme, self.record_format, has_roll(self.source))
        box, done = Box(scheme, self.ledger), 0
        with self._checkpoint(scheme) as saved:

            def file_named(name: str) -> BallotFile:
                digest = saved.digest_of(name) if saved else None
                return BallotFile(name, load(name, max_bytes), digest)

            work = (
                [file_named(name) for name, _ in batch]
                for batch in batches(listed, lambda file: file[1], batch_bytes)
            )
            self.progress("Checking the ballots", 0, count)
            for checked in self.runner.map(checker, work):
                self._note(checked.problems + box.add(checked.bundle))
                self.ledger.add_folded_pads(checked.folded_pads)
                self.ledger.log.add_digests(checked.digests)
                if saved:
                    saved.save(checked.proven)
                done += checked.files
                self.progress("Checking the ballots", done, count)
                if self._has_seen_enough:
                    break
        return box

    def _chain_problems(self, scheme: BallotScheme) -> Iterator[Problem]:
        self.ledger.list_folder(self.source, names.DEVICES)
        for name, _ in self.ledger.files(names.DEVICES):
            device = parse_device(name, read_file(self.source, name))
            self.ledger.add_device(scheme.first_code_seed(device))
        breaks = self.report.chain_breaks = declared_breaks(self.source)
        if breaks:
            self.report.notes.append(breaks_note(len(breaks)))
        for code_seed in breaks:
            # Like a device, a declared break starts chains.
            self.ledger.add_device(code_seed)
        return self.ledger.chain_problems()

    def _check_decryptions(self, keys: Keys, facts: BoxFacts) -> Totals:
        totals: Totals = {
            contest.id: dict.fromkeys((selection.id for selection in contest.selections), 0)
            for contest in keys.scheme.manifest.summed_contests
        }
        done = 0
        self.progress("Checking the decryption", 0, 1 + facts.challenged)
        for findings in self.record_format.check_decryptions(
            self.source, keys, facts, self.ledger, self.runner
        ):
            self._note(findings.problems)
            self._note(self.ledger.reused_nonces(findings.nonce_uses))
            for target, count in findings.counts:
                totals[target.contest_id][target.selection_id] = count
            self.report.present = tuple(findings.present) or self.report.present
            done += findings.files
            self.progress("Checking the decryption", done, 1 + facts.challenged)
            if self._has_seen_enough:
                break
        return totals

    def _checkpoint(self, scheme: BallotScheme) -> AbstractContextManager[Checkpoint | None]:
        path = self.checkpoint_path
        return closing(Checkpoint(path, scheme)) if path else nullcontext()

    def _note(self, problems: Iterable[Problem]) -> None:
        self.report.problems += islice(problems, limits.MAX_PROBLEMS)

    @property
    def _has_seen_enough(self) -> bool:
        return len(self.report.problems) >= limits.MAX_PROBLEMS
