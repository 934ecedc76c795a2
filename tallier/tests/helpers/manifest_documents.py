"""Small ElectionGuard manifests as plain dictionaries, for tests to bend."""

import json

from ballotmesh.model.manifest import load_manifest


def text(value):
    return {"text": [{"value": value, "language": "en"}]}


def contest(contest_id, order, selection_ids, *, seats=1, unit="town", **changes):
    return {
        "object_id": contest_id,
        "sequence_order": order,
        "electoral_district_id": unit,
        "vote_variation": "one_of_m" if seats == 1 else "n_of_m",
        "number_elected": seats,
        "votes_allowed": seats,
        "name": contest_id.title(),
        "ballot_selections": [
            {"object_id": selection_id, "sequence_order": index, "candidate_id": selection_id}
            for index, selection_id in enumerate(selection_ids)
        ],
    } | changes


def town_document():
    """Two styles: everyone elects the mayor and the council, and the harbour has a question."""
    names = {"zoe": "Zoë Müller", "sean": "Seán O'Neill", "ada": "Ada", "bo": "Bo", "cy": "Cy"}
    return {
        "election_scope_id": "town-2031",
        "spec_version": "1.0",
        "type": "general",
        "start_date": "2031-05-24T08:00:00+02:00",
        "end_date": "2031-05-24T20:00:00+02:00",
        "name": text("Town election"),
        "geopolitical_units": [
            {"object_id": unit, "name": unit, "type": "ward"} for unit in ("town", "harbour")
        ],
        "parties": [{"object_id": "greens", "name": text("Greens")}],
        "candidates": [{"object_id": key, "name": text(name)} for key, name in names.items()],
        "contests": [
            contest("mayor", 0, ["zoe", "sean"]),
            contest("council", 1, ["ada", "bo", "cy"], seats=2),
            contest("pier", 2, ["yes", "no"], unit="harbour", name="Rebuild the pier?"),
        ],
        "ballot_styles": [
            {"object_id": "inland", "geopolitical_unit_ids": ["town"]},
            {"object_id": "coast", "geopolitical_unit_ids": ["town", "harbour"]},
        ],
    }


def load_document(folder, document):
    path = folder / "manifest.json"
    path.write_text(json.dumps(document))
    return load_manifest(path)
