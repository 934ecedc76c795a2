"""A ballot in English, Spanish and Arabic, with gaps."""

from helpers.manifest_documents import contest
from helpers.paths import PROJECT

from ballotmesh.model.manifest.normalising import normalise

# Another such ballot as a short file, with no gaps.
EXAMPLE = PROJECT / "examples/languages.toml"
LANGUAGES = "en", "es", "ar"
TITLE = "Harbour Club election", "Elección del Club del Puerto", "انتخابات نادي الميناء"
CHAIR = "Chair", "Presidencia", "الرئاسة"
PARTY = "Sailors", "Navegantes", "البحارة"
# Neither of these two has Arabic.
STATEMENT = "I will mend the gate.", "Arreglaré la verja."
BEES = "Bees", "Abejas"
BEES_TEXT = "That bees be kept.", "Que se críen abejas.", "أن تتم تربية النحل."
ANSWERS = {
    "for": ("For", "A favor", "موافق"),
    "against": ("Against", "En contra", "معارض"),
    "abstain": ("Abstain", "Abstención", "ممتنع"),
}
HIDDEN = "Marque a quien rechaza.", "Prohibir las abejas", "Me retiro."


def texts(*values):
    """In the order of LANGUAGES. None is a gap."""
    pairs = zip(LANGUAGES, values, strict=False)
    return {"text": [{"value": value, "language": tag} for tag, value in pairs if value]}


def translated_document():
    """One style, "everyone": "chair" has "ann" and "omar", and "bees" has the ANSWERS."""
    chair = contest("chair", 0, ["ann", "omar"], name=CHAIR[0], ballot_title=texts(*CHAIR))
    bees = contest("bees", 1, ANSWERS, name=BEES[0], ballot_title=texts(*BEES))
    bees |= {"ballot_subtitle": texts(*BEES_TEXT), "ballotmesh_threshold": "2/3"}
    for selection in bees["ballot_selections"]:
        selection["ballotmesh_role"] = selection["object_id"]
    ann = {
        "object_id": "ann",
        "name": texts("Ann Lee"),
        "party_id": "sailors",
        "ballotmesh_statement": STATEMENT[0],
        "ballotmesh_translated_statement": texts(None, STATEMENT[1]),
    }
    return {
        "election_scope_id": "harbour-club",
        "type": "general",
        "start_date": "2020-01-01T00:00:00Z",
        "end_date": "2099-01-01T00:00:00Z",
        "name": texts(*TITLE),
        "geopolitical_units": [{"object_id": "town", "name": "Everyone", "type": "other"}],
        "parties": [{"object_id": "sailors", "name": texts(*PARTY)}],
        "candidates": [
            ann,
            {"object_id": "omar", "name": texts("Omar Said", None, "عمر سعيد")},
            *({"object_id": role, "name": texts(*names)} for role, names in ANSWERS.items()),
        ],
        "contests": [chair, bees],
        "ballot_styles": [{"object_id": "everyone", "geopolitical_unit_ids": ["town"]}],
    }


def translated_manifest(document=None):
    return normalise(document or translated_document(), "manifest.json")


def with_hidden_translations():
    """Each of HIDDEN has an original that Python leaves out, and that a browser might not."""
    document = translated_document() | {"ballotmesh_languages": list(LANGUAGES)}
    chair, bees = document["contests"]
    chair["ballot_subtitle"] = texts("Chair \u200b", HIDDEN[0], CHAIR[2])
    bees["ballot_title"] = texts("Bees \u200b", HIDDEN[1])
    bees["ballotmesh_translated_name"] = texts(None, BEES[1])
    document["candidates"][1] |= {
        "ballotmesh_statement": "\x1f",
        "ballotmesh_translated_statement": texts(None, HIDDEN[2]),
    }
    return document
