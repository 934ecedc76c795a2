"""An election, a panel and its polls as the page is told them."""

import json
from collections.abc import Mapping, Sequence

from ballotmesh.counting import Outcome, describe_outcome, shown_choices
from ballotmesh.model.manifest import Contest, Selection, Style
from ballotmesh.model.manifest.describing import describe_rules
from ballotmesh.protocol import Certificate, Panel
from ballotmesh.protocol.log.receipts import Receipt
from ballotmesh.protocol.roll.wording import roll_particulars
from ballotmesh.protocol.succession import Lineage
from ballotmesh.protocol.tracking import word_list
from ballotmesh.protocol.wire.digests import charter_bytes, panel_bytes
from ballotmesh.roles.officer.count.reading import reading_languages, results_to_read
from ballotmesh.roles.officer.count.results import Results
from ballotmesh.roles.officer.polling.entitlements import Entitlement, RefusedError
from ballotmesh.roles.officer.polling.remote import CHECK_WINDOW_S, RemoteBox
from ballotmesh.support.documents import to_base64
from ballotmesh.support.language import _, speaking
from ballotmesh.support.quoting import as_text, language_of, unquoted
from ballotmesh.support.text import printable, printable_lines


def describe_election(box: RemoteBox) -> dict[str, object]:
    return {
        "title": printable(box.election.manifest.title),
        "suite": box.election.certificate.charter.terms.suite,
        **describe_key(box.election.certificate),
        "code_seed": to_base64(box.code_seed),
        **describe_page(),
    }


def describe_panel(panel: Panel) -> dict[str, object]:
    return {"panel": to_base64(panel_bytes(panel.offer.message.panel)), **describe_page()}


def describe_poll(box: RemoteBox) -> dict[str, object]:
    """With its guardians' signatures, and the manifest from which the page makes the ballots."""
    certificate = box.election.certificate
    lives = [entry for entry in certificate.entries if entry.kind == "live"]
    return {
        **describe_key(box.election.certificate),
        "code_seed": to_base64(box.code_seed),
        "guardians": [
            {"panel_number": number, "signature": to_base64(live.signature)}
            for number, live in zip(certificate.charter.panel_numbers, lives, strict=True)
        ],
        "manifest": to_base64(box.election.manifest.file_bytes),
        **_if_stated(successions=_describe_successions(certificate.lineage)),
    }


def _describe_successions(lineage: Lineage) -> list[dict[str, object]]:
    return [
        {
            "succession": to_base64(succession.hashed_bytes),
            "approvals": [
                {"guardian": approval.guardian, "signature": to_base64(approval.signature)}
                for approval in enact.approvals
            ],
        }
        for succession, enact in zip(lineage.steps, lineage.enactments, strict=True)
    ]


def describe_key(certificate: Certificate) -> dict[str, object]:
    """With all that the key's fingerprint is a hash of, so that the page can work it out."""
    confirm = next(one.message.confirm for one in certificate.entries if one.kind == "confirm")
    return {
        "charter": to_base64(charter_bytes(certificate.charter.offer.message.offer)),
        "transcript": to_base64(confirm.transcript),
        "extended_hash": to_base64(confirm.extended_hash),
        "joint_key": to_base64(confirm.joint_key),
    }


def describe_page() -> dict[str, object]:
    return {"check_window_s": CHECK_WINDOW_S, "words": word_list()}


def describe_entitlement(vote: Entitlement) -> dict[str, object]:
    return {
        "proxy": vote.proxy,
        "grant": vote.grant,
        "style": vote.style.id if vote.style else None,
        "weight": vote.weight,
        "cast": vote.cast,
        "standing": describe_receipt(vote.standing) if vote.standing else None,
        "replaces": vote.replaces,
        "refusal": describe_refusal(vote.refusal),
    }


def describe_refusal(refusal: RefusedError | None) -> dict[str, object] | None:
    if refusal is None:
        return None
    return {"reason": refusal.reason, **describe_message(refusal.sentences, refusal.values)}


def describe_message(sentences: Sequence[str], values: Mapping[str, object]) -> dict[str, object]:
    """In English. Unless the catalogues have it as it is, also what it is made of."""
    parts = {"sentences": sentences, "values": values} if values or len(sentences) > 1 else {}
    return {"message": " ".join(sentences) % values, **parts}


def describe_results(results: Results) -> dict[str, object]:
    """In every language at once, so that the server is not told which a member reads."""
    contests = [
        {
            "name": printable(outcome.contest.name),
            "totals": [(printable(label), figure) for label, figure in _totals(outcome)],
            "decision": list(map(printable, _decision(outcome))),
        }
        for outcome in results.contests
    ]
    tags = reading_languages([results.manifest])
    translations = {tag: _translate_results(results, tag, tags[0]) for tag in tags}
    return {"contests": contests, "notes": _notes(results), "translations": translations}


def _translate_results(results: Results, tag: str, main: str) -> dict[str, object]:
    with speaking(tag, main) as spoken:
        contests = [
            {
                "name": unquoted(outcome.contest.name),
                "language": language_of(outcome.contest.name),
                "totals": [
                    (as_text(label), figure, language_of(label))
                    for label, figure in _totals(outcome)
                ],
                "decision": list(map(as_text, _decision(outcome))),
            }
            for outcome in results_to_read(results, tag).contests
        ]
        return {"language": spoken.tag, "contests": contests, "notes": _notes(results)}


def _totals(outcome: Outcome) -> list[tuple[str, str]]:
    return [(one.label, outcome.amount(outcome.votes[one.id])) for one in shown_choices(outcome)]


def _decision(outcome: Outcome) -> list[str]:
    ranked = [_("The figures are first preferences.")] if outcome.contest.is_ranked else []
    return describe_outcome(outcome) + ranked


def _notes(results: Results) -> list[str]:
    return list(roll_particulars(results.roll)) if results.roll else []


def describe_receipt(receipt: Receipt) -> dict[str, object]:
    fields: dict[str, object] = json.loads(receipt.to_bytes())
    return fields


def describe_style(style: Style) -> dict[str, object]:
    contests = [
        {
            **_describe(contest),
            "title": printable(contest.title),
            "subtitle": printable(" ".join(contest.text.split())),
            **_if_stated(
                text=printable_lines(contest.text) if "\n" in contest.text else "",
                rules=list(map(printable, describe_rules(contest))),
                ranked_by=contest.method if contest.is_ranked else "",
                written_names=contest.written_names,
            ),
            "limit": contest.limit,
            "selections": list(map(_describe_selection, contest.selections)),
            "placeholders": list(map(_describe_selection, contest.placeholders)),
        }
        for contest in style.contests
    ]
    return {"id": style.id, "contests": contests}


def _describe_selection(selection: Selection) -> dict[str, object]:
    statement = _if_stated(statement=printable_lines(selection.statement))
    return {**_describe(selection), "label": printable(selection.label), **statement}


def _if_stated(**members: object) -> dict[str, object]:
    return {name: value for name, value in members.items() if value}


def _describe(part: Contest | Selection) -> dict[str, object]:
    return {
        "id": part.id,
        "name": printable(part.name),
        "sequence_order": part.sequence_order,
        "description_hash": f"{part.description_hash:064x}",
    }
