"""The election as the page is told it."""

import json

from ballotmesh.model.manifest import Contest, Selection, Style
from ballotmesh.protocol.roll.claims import Receipt
from ballotmesh.protocol.tracking import word_list
from ballotmesh.protocol.wire.digests import charter_bytes
from ballotmesh.roles.officer.polling.remote import CHECK_WINDOW_S, RemoteBox
from ballotmesh.support.documents import to_base64
from ballotmesh.support.text import printable


def describe_election(box: RemoteBox) -> dict[str, object]:
    """With all that the key's fingerprint is a hash of, so that the page can work it out."""
    certificate = box.election.certificate
    confirm = next(one.message.confirm for one in certificate.entries if one.kind == "confirm")
    return {
        "title": printable(box.election.manifest.title),
        "suite": certificate.charter.terms.suite,
        "charter": to_base64(charter_bytes(certificate.charter.offer.message.offer)),
        "transcript": to_base64(confirm.transcript),
        "extended_hash": to_base64(confirm.extended_hash),
        "joint_key": to_base64(confirm.joint_key),
        "code_seed": to_base64(box.code_seed),
        "check_window_s": CHECK_WINDOW_S,
        "words": word_list(),
    }


def describe_receipt(receipt: Receipt) -> dict[str, object]:
    fields: dict[str, object] = json.loads(receipt.to_bytes())
    return fields


def describe_style(style: Style) -> dict[str, object]:
    contests = [
        {
            **_describe(contest),
            "title": printable(contest.title),
            "subtitle": printable(" ".join(contest.text.split())),
            "limit": contest.limit,
            "selections": list(map(_describe_selection, contest.selections)),
            "placeholders": list(map(_describe_selection, contest.placeholders)),
        }
        for contest in style.contests
    ]
    return {"id": style.id, "contests": contests}


def _describe_selection(selection: Selection) -> dict[str, object]:
    return {**_describe(selection), "label": printable(selection.label)}


def _describe(part: Contest | Selection) -> dict[str, object]:
    return {
        "id": part.id,
        "name": printable(part.name),
        "sequence_order": part.sequence_order,
        "description_hash": f"{part.description_hash:064x}",
    }
