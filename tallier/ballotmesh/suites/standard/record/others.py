"""The outside verifiers that read a standard record: docs/record.md."""

from collections.abc import Sequence

from ballotmesh.suites.base.record_format import OtherVerifier
from ballotmesh.support.language import _

INSTALL_LIBRARY = (
    'uv tool install --python 3.11 --with electionguard==1.4.0 --with "dacite<1.8" FILE'
)


def verifiers(present: Sequence[int]) -> list[OtherVerifier]:
    library = OtherVerifier(
        _("Microsoft's electionguard 1.4.0"),
        "https://github.com/microsoft/electionguard-python",
        _(
            "This library checks the keys, the ballots, the sums and the decryption, and "
            "Ballotmesh runs it for you. Install with this command instead, and add "
            "--with-electionguard when you verify."
        ),
        INSTALL_LIBRARY,
    )
    note = _(
        "It runs in Julia, on the unpacked record, and needs nothing of Ballotmesh. It checks the "
        "proofs, but not who may vote, nor whether a ballot is a copy of another."
    )
    if max(present) > len(present):
        note += " " + _(
            "Expect it to fail its step 10A, which wrongly assumes that any missing guardians are "
            "the last ones."
        )
    link = "https://github.com/mitre/ElectionGuardVerifier.jl"
    return [library, OtherVerifier(_("MITRE's ElectionGuardVerifier.jl"), link, note)]
