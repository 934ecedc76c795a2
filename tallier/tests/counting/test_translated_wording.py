"""Each kind of outcome says the same in each language."""

import re
from dataclasses import replace

import pytest
from helpers.rankings import contest_of, count

from ballotmesh.counting import (
    decide,
    describe_blanks,
    describe_outcome,
    describe_participation,
    describe_turnout,
    describe_verdict,
)
from ballotmesh.counting.relabelling import quoted_contest, relabelled
from ballotmesh.counting.tables import stage_tables
from ballotmesh.model.manifest import Draft, DraftContest, Method, motion_draft
from ballotmesh.support.language import speaking
from ballotmesh.support.quoting import unquoted

TAGS = "es", "fr", "de"


def decided(contest, votes, ballots=20, *weights):
    return decide(contest, dict(zip(contest.positions, votes, strict=False)), ballots, *weights)


def motion(**rules):
    return motion_draft("That we sell.", **rules).to_manifest().contests[0]


def seats(*names, **rules):
    draft = DraftContest("Chair", names or ["Ann", "Bo", "Cy"], **rules)
    return Draft("Union", contests=[draft]).to_manifest().contests[0]


def merged():
    contest, merges = (
        contest_of(["Ann"], "plurality", write_in=True),
        {"write-in: Dee": "write-in: Di"},
    )
    return count(contest, "4 Ann; 3 'Di'; 2 'Dee'", merges=merges)


# Each with its verdict in the order of TAGS.
VERDICTS = [
    (decided(motion(), [9, 5, 1]), "Aprobada.", "Adoptée.", "Angenommen."),
    (decided(motion(), [5, 9]), "No aprobada.", "Non adoptée.", "Nicht angenommen."),
    (decided(motion(), [7, 7]), "No aprobada.", "Non adoptée.", "Nicht angenommen."),
    (decided(motion(threshold="2/3"), [9, 5]), "No aprobada.", "Non adoptée.", "Nicht angenommen."),
    (decided(motion(threshold="2/3"), [11, 5, 4]), "Aprobada.", "Adoptée.", "Angenommen."),
    (
        decided(motion(turnout="21"), [9, 5]),
        "No aprobada: la participación fue insuficiente.",
        "Non adoptée : la participation était insuffisante.",
        "Nicht angenommen: Die Beteiligung war zu gering.",
    ),
    (
        decided(motion(turnout="1/4"), [9, 5]),
        "Sin decidir.",
        "Aucune décision.",
        "Nicht entschieden.",
    ),
    (
        decided(replace(motion(), method=Method.SUPER_MAJORITY), [9, 5]),
        "Sin decidir.",
        "Aucune décision.",
        "Nicht entschieden.",
    ),
    (
        decided(replace(seats(), method=Method.OTHER), [9, 5]),
        "Sin decidir.",
        "Aucune décision.",
        "Nicht entschieden.",
    ),
    (decided(seats(), [3, 9]), "Gana: Bo.", "L'emporte : Bo.", "Gewählt: Bo."),
    (
        decided(seats(seats=2), [3, 9]),
        "Ganan: Bo; Ann.",
        "L'emportent : Bo; Ann.",
        "Gewählt: Bo; Ann.",
    ),
    (
        decided(seats(seats=2), [9, 4, 4]),
        "Gana: Ann. Empate: Bo; Cy.",
        "L'emporte : Ann. À égalité : Bo; Cy.",
        "Gewählt: Ann. Stimmengleichheit: Bo; Cy.",
    ),
    (
        decided(seats(threshold="2/3"), [9, 8, 3]),
        "Vacante: 1 puesto.",
        "Vacant : 1 siège.",
        "Unbesetzt: 1 Sitz.",
    ),
    (
        decided(seats("Ann", "Bo", seats=2, reopen_nominations=True), [3, 2, 9]),
        "Vacantes: 2 puestos.",
        "Vacants : 2 sièges.",
        "Unbesetzt: 2 Sitze.",
    ),
    (
        decided(seats("Ann", "Write-in"), [3, 9]),
        "Sin resolver: 1 puesto.",
        "En suspens : 1 siège.",
        "Ungeklärt: 1 Sitz.",
    ),
    (
        decided(seats(turnout="1/2"), [90, 35], 7, 125, 12345, 1),
        "Nadie resulta elegido: la participación fue insuficiente.",
        "Personne n'est élu : la participation était insuffisante.",
        "Niemand ist gewählt: Die Beteiligung war zu gering.",
    ),
    (
        count(contest_of("ABC", "irv"), "4 A; 2 B>A; 2 C>A; 1 spoiled"),
        "Gana: A. Un empate se resolvió por sorteo, en la ronda 1.",
        "L'emporte : A. Une égalité a été départagée par tirage au sort, au tour 1.",
        "Gewählt: A. Bei Stimmengleichheit entschied das Los, in Runde 1.",
    ),
    (
        count(contest_of("ABCD", "scottish-stv", 2), "7 A>B; 2 B; 3 C; 1 D", withdrawn="D"),
        "Ganan: A; B.",
        "L'emportent : A; B.",
        "Gewählt: A; B.",
    ),
    (
        merged(),
        "Gana: Di (nombre escrito). El responsable electoral unió nombres escritos.",
        "L'emporte : Di (nom ajouté). Le responsable du scrutin a fusionné des noms ajoutés.",
        "Gewählt: Di (frei eingetragen). Die Wahlleitung hat eingetragene Namen zusammengeführt.",
    ),
]


def to_read(outcome, tag):
    return relabelled(outcome, quoted_contest(outcome.contest.in_language(tag)))


def as_typed(sentence):
    return unquoted(sentence).replace("\u00a0", " ").replace("\u2019", "'")


def sentences(outcome, tag):
    with speaking(tag):
        shown = to_read(outcome, tag)
        stages = [line for one in stage_tables(shown) for line in (one.heading, *one.sentences)]
        others = describe_blanks(shown, 0), describe_participation(shown), describe_turnout(shown)
        return [as_typed(one) for one in (*describe_outcome(shown), *others, *stages) if one]


@pytest.mark.parametrize("tag", TAGS)
def test_each_verdict_is_the_right_one(tag):
    with speaking(tag):
        verdicts = [as_typed(describe_verdict(to_read(row[0], tag))) for row in VERDICTS]
    assert verdicts == [row[1 + TAGS.index(tag)] for row in VERDICTS]


@pytest.mark.parametrize("tag", TAGS)
def test_a_motions_decision_begins_with_its_verdict(tag):
    for outcome, *verdicts in VERDICTS:
        if outcome.contest.is_motion:
            assert sentences(outcome, tag)[0].startswith(verdicts[TAGS.index(tag)][:-1])


@pytest.mark.parametrize("tag", TAGS)
def test_every_sentence_is_translated_with_the_same_names_and_figures_in_order(tag):
    def facts(sentence):
        digits = re.sub(r"(?<=\d)[,.\u202f](?=\d)", "", sentence)
        return re.findall(
            r"\d+|\b(?:Ann|Bo|Cy|Dee|Di)\b|(?<= )[A-D]\b(?![ ](?:tie|winner))", digits
        )

    for outcome, *_ in VERDICTS:
        for english, other in zip(sentences(outcome, "en"), sentences(outcome, tag), strict=True):
            assert other != english
            assert facts(other) == facts(english)


@pytest.mark.parametrize(
    ("tag", "figures", "turnout"),
    [
        ("es", "1.234,5 a favor, 2 en contra, 1 abstención", "el 61,8 % de los 2.000 votos"),
        ("fr", "1\u202f234,5 pour, 2 contre, 1 abstention", "61,8 % des 2\u202f000 voix"),
        ("de", "1.234,5 dafür, 2 dagegen, 1 Enthaltung", "61,8 % der 2.000 Stimmen"),
    ],
)
def test_weights_are_written_as_the_reader_writes_numbers(tag, figures, turnout):
    outcome = decided(motion(), [12345, 20, 10], 3, 12375, 20000, 1)
    decision, _, participation = sentences(outcome, tag)
    assert f"{figures}," in decision
    assert turnout in participation


def test_a_reader_in_english_gets_what_the_officer_does():
    for outcome, *_ in VERDICTS:
        assert list(map(unquoted, describe_outcome(to_read(outcome, "en")))) == describe_outcome(
            outcome
        )
