"""A damaged message, handout or backup is refused in words, or else means the same."""

import json
import shutil

import pytest
from helpers.mutations import damaged, seeded, spliced
from hypothesis import given
from hypothesis import strategies as st

from ballotmesh.boards import MeshCredentials
from ballotmesh.protocol import Certificate, Charter
from ballotmesh.protocol.certificate import CeremonyFile, entry_position
from ballotmesh.protocol.wire import Signer, open_envelope, pb, seal
from ballotmesh.protocol.wire.digests import charter_digest
from ballotmesh.roles.officer.backup import restore
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.exports import (
    read_charter_file,
    read_public_file,
    write_charter_file,
    write_public_file,
)
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError

TALLIER = Signer(bytes(32))


def with_one_byte_changed(data):
    def change(place, mask):
        return data[:place] + bytes([data[place] ^ mask]) + data[place + 1 :]

    return st.builds(change, st.integers(0, len(data) - 1), st.integers(1, 255))


def mangled(data):
    return spliced(data) | with_one_byte_changed(data)


def or_refusal(read, *arguments):
    try:
        return read(*arguments)
    except InputError:
        return None


@seeded(200)
@given(st.data())
def test_an_envelope_that_still_bears_its_signature_says_the_same(voting, data):
    certificate = voting.certificate
    entry = data.draw(st.sampled_from(certificate.entries))
    letter = open_envelope(data.draw(mangled(entry.envelope) | st.binary(max_size=40)))
    if letter and entry_position(certificate.charter, letter) is not None:
        assert letter.message == entry.message


@seeded(200)
@given(st.data())
def test_a_damaged_charter(voting, data):
    charter = voting.certificate.charter
    read = or_refusal(Charter.read, data.draw(mangled(charter.offer.envelope)))
    assert read is None or read.offer.message == charter.offer.message


_NUMBERS = st.sampled_from([0, 1, 2, 16, 17, 99, 1_001, 2**31 - 1])
_KEYS = st.sampled_from([b"", bytes(16), bytes(31), bytes(32), b"\1" * 32, bytes(33)])
_TEXTS = st.sampled_from(["", "\0", "\x1b[2J", "\u202e", "é" * 200])
_MEMBERS = st.builds(pb.Member, number=st.integers(0, 2), identity_key=_KEYS, name=_TEXTS)
_FIELDS = {
    **dict.fromkeys(["attempt", "quorum", "fewest_ballots", "most_challenged"], _NUMBERS),
    **dict.fromkeys(["suite", "policy"], _NUMBERS | st.just(-1)),
    **dict.fromkeys(["election_id", "registrar_key", "manifest_digest", "manifest_hash"], _KEYS),
    "title": _TEXTS,
    "roster": st.lists(_MEMBERS, max_size=2),
}


def signed_charter(base, changes):
    fields = {field.name: value for field, value in base.offer.message.offer.ListFields()}
    offer = pb.Charter(**fields | changes | {"tallier_key": TALLIER.public_key})
    digest = charter_digest(offer) if min(offer.suite, offer.policy) >= 0 else bytes(32)
    return seal(pb.Message(charter=digest, offer=offer), TALLIER)


@seeded(200)
@given(st.data())
def test_any_charter_that_a_tallier_might_sign(voting, data):
    names = data.draw(st.sets(st.sampled_from(sorted(_FIELDS)), max_size=2))
    changes = {name: data.draw(_FIELDS[name]) for name in sorted(names)}
    if charter := or_refusal(Charter.read, signed_charter(voting.certificate.charter, changes)):
        roster = charter.offer.message.offer.roster
        assert [member.number for member in roster] == list(charter.guardians)
        assert 1 <= charter.terms.quorum <= len(roster)
        assert charter.terms.most_challenged <= limits.MAX_CHALLENGED


def test_a_charter_may_reach_its_limits_but_not_pass_them(voting):
    def read(guardians=1, **changes):
        roster = [
            pb.Member(number=n, identity_key=bytes([n]) * 32) for n in range(1, guardians + 1)
        ]
        return Charter.read(signed_charter(voting.charter, {"roster": roster, **changes}))

    assert len(read(16, most_challenged=1_000).guardians) == 16
    with pytest.raises(InputError, match="1 to 16 guardians, not 17"):
        read(17)
    with pytest.raises(InputError, match="at most 1,000 ballots"):
        read(most_challenged=1_001)


@seeded(100)
@given(st.data())
def test_a_certificate_with_a_damaged_or_misplaced_entry(voting, data):
    certificate = voting.certificate
    entries = [entry.envelope for entry in certificate.entries]
    place = data.draw(st.integers(0, len(entries) - 1))
    entries[place] = data.draw(mangled(entries[place]) | st.sampled_from(entries))
    file = CeremonyFile(certificate.charter.offer.envelope, entries)
    read = or_refusal(Certificate.from_file, file)
    assert read is None or read.key_fingerprint == certificate.key_fingerprint


def mesh_file(election):
    MeshCredentials(bytes(32), 6).save(election.folder / "mesh.json")
    return election.folder / "mesh.json"


HANDOUTS = {
    "charter": (write_charter_file, read_charter_file, lambda read: read[1].digest),
    "public": (write_public_file, read_public_file, lambda read: read[1].key_fingerprint),
    "mesh": (mesh_file, MeshCredentials.load, lambda read: len(read.secret)),
}


@pytest.mark.parametrize("kind", HANDOUTS)
def test_a_damaged_handout(voting, kind):
    write, read, meaning = HANDOUTS[kind]
    path = write(voting)
    whole, meant = path.read_bytes(), meaning(read(path))

    @seeded(150)
    @given(mangled(whole) | damaged(json.loads(whole)).map(lambda d: json.dumps(d).encode()))
    def check(data):
        path.write_bytes(data)
        try:
            assert meaning(read(path)) == meant
        except InputError as error:
            assert error.source == str(path)

    check()


@pytest.mark.parametrize("read", [read_charter_file, read_public_file])
def test_a_handout_past_its_limits(tmp_path, read):
    path = tmp_path / "handout.json"
    path.write_text("[" * 33 + "]" * 33)
    with pytest.raises(InputError, match="32 levels"):
        read(path)
    with path.open("wb") as file:
        file.truncate(16 * limits.MIB + 1)
    with pytest.raises(InputError, match="larger than the limit"):
        read(path)


@seeded(50)
@given(st.data())
def test_a_damaged_backup_is_never_restored(open_backup, tmp_path, data):
    whole = open_backup.read_bytes()
    # Most of a database is empty, and SQLite's own check does not look inside a value.
    in_a_value = st.just(whole.replace(b"Village Hall", b"Village Hull", 1))
    path, folder = tmp_path / "backup", tmp_path / "restored"
    shutil.rmtree(folder, ignore_errors=True)
    path.write_bytes(data.draw((mangled(whole) | in_a_value).filter(lambda new: new != whole)))
    with pytest.raises(InputError) as refused:
        restore(path, folder)
    assert refused.value.source == str(path)
    assert not Election.exists(folder)
