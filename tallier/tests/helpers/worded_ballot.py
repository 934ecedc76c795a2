"""The town's ballot, with a question under a bare name and two candidates of one name."""

from helpers.manifest_documents import text, town_document

QUESTION = "Shall the council borrow <b>£2m</b> to rebuild the pier?"
SMALL_PRINT = "The loan would run for 20 years."
SMITHS = "John Smith (Greens)", "John Smith (Harbour Party)"


def worded_document():
    document = town_document()
    document["parties"].append({"object_id": "harbour-party", "name": text("Harbour Party")})
    for candidate, party in zip(document["candidates"], ("greens", "harbour-party"), strict=False):
        candidate |= {"name": text("John Smith"), "party_id": party}
    document["contests"][2] |= {
        "name": "Motion 1",
        "ballot_title": text(QUESTION),
        "ballot_subtitle": text(SMALL_PRINT),
    }
    return document
