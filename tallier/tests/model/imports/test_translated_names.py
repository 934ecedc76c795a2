"""A table may name contests and choices in any of the ballot's languages."""

from helpers.translated_ballot import texts, translated_document, translated_manifest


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
