"""A table or a BLT file may name contests and choices in any of the ballot's languages."""

from dataclasses import replace

import pytest
from helpers.translated_ballot import EXAMPLE, texts, translated_document, translated_manifest

from ballotmesh.model.manifest import load_draft
from ballotmesh.model.manifest.model import Method
from ballotmesh.model.manifest.wordings import Wording

BLT = '2 1\n1 1 2 0\n0\n"{}"\n"{}"\n"Secretaría"\n'


def test_headings_and_choices_may_be_in_any_language(read):
    rows = "Presidencia,Abejas\nعمر سعيد,معارض\nAnn Lee (Navegantes),A favor\n"
    assert [ballot.marks for ballot in read(rows, manifest=translated_manifest())] == [
        {"chair": {"omar"}, "bees": {"against"}},
        {"chair": {"ann"}, "bees": {"for"}},
    ]


def test_a_column_of_ticks_may_be_headed_in_any_language(read):
    rows = "الرئاسة [Ann Lee],الرئاسة [عمر سعيد],Bees\n,x,For\n"
    assert read(rows, manifest=translated_manifest())[0].marks["chair"] == {"omar"}


def test_a_word_for_two_choices_in_two_languages_is_refused(refusal):
    document = translated_document()
    document["candidates"][0]["name"] = texts("Ann Lee", "Sol")
    document["candidates"][1]["name"] = texts("Omar Said", None, "Sol")
    message = refusal("Chair,Bees\nSol,For\n", manifest=translated_manifest(document))
    assert "'Sol' could be 'ann' or 'omar'" in message


@pytest.fixture(scope="module")
def ranked():
    """Two ranked contests with the same candidates."""
    draft = load_draft(EXAMPLE)
    chair = replace(draft.contests[0], method=Method.IRV)
    clerk = replace(chair, name="Clerk", translations=(Wording("name", "es", "Secretaría"),))
    return replace(draft, contests=[chair, clerk]).to_manifest()


@pytest.mark.parametrize("names", [("عمر سعيد", "آن لي"), ("Omar Said", "Ann Lee (Navegantes)")])
def test_a_blt_file_may_name_its_candidates_and_its_contest_in_any_language(read, ranked, names):
    (ballot,) = read(BLT.format(*names), "votes.blt", ranked)
    assert {key: answer.ranks for key, answer in ballot.answers.items()} == {
        "clerk": (frozenset({"2-omar-said"}), frozenset({"2-ann-lee"}))
    }


def test_a_blt_file_with_one_candidate_in_two_languages_is_refused(refusal, ranked):
    one = replace(ranked, contests=ranked.contests[1:])
    message = refusal(BLT.format("عمر سعيد", "Omar Said"), "votes.blt", manifest=one)
    assert message == "candidate 2: 'Omar Said' is listed twice"
