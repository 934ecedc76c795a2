"""A charter's terms and a complaint's verdict, in sentences."""

from collections.abc import Iterator

from ballotmesh.protocol.charter import Charter, withstands
from ballotmesh.protocol.judge import Verdict
from ballotmesh.protocol.roll.wording import registrar_fingerprint
from ballotmesh.support.fingerprints import fingerprint_text


def describe_terms(charter: Charter) -> Iterator[str]:
    terms = charter.terms
    yield f"Guardians, of whom any {terms.quorum} can count:"
    for number, member in enumerate(terms.roster, 1):
        yield f"  {number:>2}  {fingerprint_text(member.fingerprint)}  {member.name}"
    yield from withstands(len(terms.roster), terms.quorum, terms.policy)
    yield (
        f"A contest needs {terms.fewest_ballots:,} ballots to be counted without a warning, and up "
        f"to {terms.most_challenged:,} challenged ballots are decrypted. Suite: {terms.suite}."
    )
    if terms.registrar_key:
        yield (
            "Only members on the roll may vote. It is signed by the registrar whose fingerprint "
            f"is {registrar_fingerprint(terms.registrar_key)}"
        )
    yield f"Charter fingerprint: {fingerprint_text(charter.digest)} (attempt {charter.attempt})"


def verdict_text(charter: Charter, verdict: Verdict) -> str:
    weight = "Its own signatures prove it." if verdict.proven else "That proves nothing by itself."
    return f"{charter.names(verdict.culprits)} {verdict.deed}. {weight}"
