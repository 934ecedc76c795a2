"""The guardian's C hashes and proofs, held against electionguard 1.4.0.

The library drops leading zero bytes before it hashes, so every test here includes such values.
"""

import ctypes
import fcntl
import hashlib
import itertools
import random
import subprocess
from pathlib import Path

import pytest
from gmpy2 import powmod

from ballotmesh.suites.standard.reference import electionguard as eg

HOST_BUILD = Path(__file__).parents[3] / "build/host"
P, Q, G = eg.get_large_prime(), eg.get_small_prime(), eg.get_generator()
GOOD, OUTSIDE_GROUP, WRONG = range(3)
CHARTER = bytes(range(32))
DEALER, RECIPIENT = 2, 16

Pointer = ctypes.c_void_p
Random = ctypes.CFUNCTYPE(ctypes.c_bool, Pointer, Pointer, ctypes.c_size_t)
Clock = ctypes.CFUNCTYPE(ctypes.c_uint32, Pointer)
Read = ctypes.CFUNCTYPE(ctypes.c_bool, Pointer, Pointer, ctypes.c_uint32, ctypes.c_uint32)


class Hooks(ctypes.Structure):
    _fields_ = (("random", Random), ("now_ms", Clock), ("unused", Pointer * 3))


class Commitments(ctypes.Structure):
    _fields_ = (("read", Read), ("context", Pointer))


class Binding(ctypes.Structure):
    _fields_ = (("charter", ctypes.c_char_p), ("guardian_and_subject", ctypes.c_uint32 * 2))


def scalar(value):
    return int(value).to_bytes(32)


def element(value):
    return int(value).to_bytes(512)


def reader(commitments_by_guardian):
    def read(_context, out, guardian, index):
        ctypes.memmove(out, element(commitments_by_guardian[guardian][index]), 512)
        return True

    return ctypes.byref(Commitments(Read(read)))


class Guardian:
    """suite.h through ctypes, with seeded randomness and one binding for every statement."""

    def __init__(self, library):
        self.library = library
        self.workspace = ctypes.create_string_buffer(64 * 1024)
        self.binding = ctypes.byref(Binding(CHARTER, (DEALER, RECIPIENT)))
        source = random.Random(1)

        def draw(_context, out, size):
            ctypes.memmove(out, source.randbytes(size), size)
            return True

        self.hooks = Hooks(Random(draw), Clock(lambda _context: 0))
        library.bm_crypto_start(self.workspace, ctypes.byref(self.hooks))

    def call(self, name, output_sizes, *inputs):
        """The verdict, then each output as a number."""
        outputs = [ctypes.create_string_buffer(size) for size in output_sizes]
        verdict = getattr(self.library, name)(self.workspace, *outputs, *inputs)
        return verdict, *(int.from_bytes(output.raw) for output in outputs)

    def make(self, name, output_sizes, *inputs):
        verdict, *outputs = self.call(name, output_sizes, *inputs)
        assert verdict == GOOD
        return outputs

    def check(self, key, challenge, response):
        proof = scalar(challenge) + scalar(response)
        return self.call("bm_coefficient_check", [], element(key), proof, self.binding)[0]

    def open_backup(self, pad, sealed, secret_key, commitments):
        inputs = element(pad), scalar(sealed), scalar(secret_key), len(commitments)
        return self.call(
            "bm_backup_open", [32], *inputs, reader({DEALER: commitments}), self.binding
        )


@pytest.fixture(scope="module")
def library():
    with (HOST_BUILD / "crypto_probe.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        subprocess.run(["cmake", "--build", HOST_BUILD, "--target", "crypto_probe"], check=True)
    return ctypes.CDLL(str(HOST_BUILD / "firmware/tests/crypto/libcrypto_probe.so"))


@pytest.fixture
def guardian(library):
    return Guardian(library)


def is_short(value, size=512):
    return int(value) < 256 ** (size - 1)


def short_power(base, exponent):
    """The first exponent from this one on whose power begins with a zero byte."""
    power = powmod(base, exponent, P)
    while not is_short(power):
        exponent, power = exponent + 1, power * base % P
    return exponent


SECRET = short_power(G, Q // 3)


def recommit(base, power, proof):
    challenge, response = divmod(proof, 2**256)
    return powmod(base, response, P) * powmod(power, Q - challenge, P) % P


def as_scalars(proof):
    return [eg.ElementModQ(part) for part in divmod(proof, 2**256)]


def tagged(tag, *parts):
    bound = CHARTER + DEALER.to_bytes(4) + RECIPIENT.to_bytes(4)
    text = b"ballotmesh/1/" + tag + b"\0" + bound + b"".join(parts)
    return int.from_bytes(hashlib.sha256(text).digest())


def test_the_library_accepts_our_schnorr_proofs(guardian):
    seen = set()
    while len(seen) < 3:
        key, proof = guardian.make(
            "bm_coefficient_prove", [512, 64], scalar(SECRET), guardian.binding
        )
        commitment = recommit(G, key, proof)
        case = is_short(commitment), is_short(proof >> 256, 32)
        if case not in seen:
            seen.add(case)
            assert key == powmod(G, SECRET, P)
            elements = eg.ElementModP(key), eg.ElementModP(commitment)
            assert eg.SchnorrProof(*elements, *as_scalars(proof)).is_valid()


@pytest.mark.parametrize("secret", [2, SECRET, Q - 1], ids=["two", "short key", "largest"])
@pytest.mark.parametrize("nonce", [0, short_power(G, Q // 5), Q // 7], ids=["0", "short", "long"])
def test_we_accept_the_librarys_schnorr_proofs(guardian, secret, nonce):
    pair = eg.elgamal_keypair_from_secret(eg.ElementModQ(secret))
    proof = eg.make_schnorr_proof(pair, eg.ElementModQ(nonce))
    assert guardian.check(pair.public_key, proof.challenge, proof.response) == GOOD
    assert guardian.check(pair.public_key, proof.challenge, int(proof.response) ^ 1) == WRONG


OUTSIDERS = {
    "zero": 0,
    "two": 2,
    "minus one": P - 1,
    "minus g": P - G,
    "a square of another order": powmod(3, 2 * Q, P),
    "p": P,
    "one plus p": P + 1,
    "all ones": 2**4096 - 1,
}


@pytest.mark.parametrize("outsider", OUTSIDERS.values(), ids=OUTSIDERS)
def test_nothing_outside_the_group_is_used(guardian, outsider):
    assert guardian.check(outsider, 1, 1) == OUTSIDE_GROUP
    assert guardian.open_backup(outsider, 1, SECRET, [G])[0] == OUTSIDE_GROUP
    verdict, *_ = guardian.call("bm_decrypt_begin", [], element(outsider), element(G))
    assert verdict == OUTSIDE_GROUP


def share_and_commitments(guardian, pad, secret, extended_hash):
    share, proof = guardian.make(
        "bm_decrypt_share", [512, 64], scalar(secret), scalar(extended_hash), guardian.binding
    )
    assert share == powmod(pad, secret, P)
    return share, recommit(G, powmod(G, secret, P), proof), recommit(pad, share, proof), proof


def library_accepts(pad, data, secret, extended_hash, transcript):
    *elements, proof = transcript
    share, *commitments = map(eg.ElementModP, elements)
    return eg.ChaumPedersenProof(*commitments, *as_scalars(proof)).is_valid(
        eg.ElGamalCiphertext(eg.ElementModP(pad), eg.ElementModP(data)),
        eg.g_pow_p(eg.ElementModQ(secret)),
        share,
        eg.ElementModQ(extended_hash),
    )


SHORT, LONG = powmod(G, SECRET, P), powmod(G, Q // 11, P)


@pytest.mark.parametrize(
    ("pad", "data", "extended_hash"),
    [(LONG, G, Q - 1), (SHORT, LONG, 2**247), (LONG, SHORT, 0), (1, 1, 256)],
    ids=["long", "short pad", "short data", "no ballots"],
)
def test_the_library_accepts_every_share_of_one_pad(guardian, pad, data, extended_hash):
    guardian.make("bm_decrypt_begin", [], element(pad), element(data))
    for secret in (SECRET, short_power(pad, Q // 13), 1, Q - 1):
        transcript = share_and_commitments(guardian, pad, secret, extended_hash)
        assert library_accepts(pad, data, secret, extended_hash, transcript)
        assert not library_accepts(pad, data, secret, extended_hash ^ 2, transcript)


def test_the_library_accepts_a_share_whose_commitments_are_short(guardian):
    guardian.make("bm_decrypt_begin", [], element(LONG), element(G))
    unseen = {1, 2}
    while unseen:
        transcript = share_and_commitments(guardian, LONG, 3, Q - 1)
        if short := {place for place in unseen if is_short(transcript[place])}:
            assert library_accepts(LONG, G, 3, Q - 1, transcript)
            unseen -= short


def election_hashes(guardian, commitments, manifest_hash):
    """Compares ours with the library's, and returns its context."""
    guardians, quorum = len(commitments), len(commitments[1])
    keys = [
        eg.ElectionPublicKey(str(number), number, row[0], row, [])
        for number, row in commitments.items()
    ]
    joint = eg.combine_election_public_keys(keys)
    context = eg.make_ciphertext_election_context(
        guardians,
        quorum,
        joint.joint_public_key,
        joint.commitment_hash,
        eg.ElementModQ(manifest_hash),
    )
    assert guardian.make(
        "bm_election_key", [512, 32], guardians, quorum, scalar(manifest_hash), reader(commitments)
    ) == [int(context.elgamal_public_key), int(context.crypto_extended_base_hash)]
    return context


@pytest.mark.parametrize(("guardians", "quorum"), [(1, 1), (5, 3), (10, 9), (16, 16)])
def test_joint_key_and_extended_hash(guardian, guardians, quorum):
    powers = (eg.ElementModP(SHORT * powmod(G, i, P) % P) for i in itertools.count())
    commitments = {n: list(itertools.islice(powers, quorum)) for n in range(1, guardians + 1)}
    election_hashes(guardian, commitments, 2**240)


def test_extended_hash_when_the_hashes_inside_it_are_short(guardian):
    unseen = {"list", "commitments", "base"}
    attempt = 0
    while unseen:
        attempt += 1
        commitment = eg.ElementModP(powmod(G, attempt, P))
        context = election_hashes(guardian, {1: [commitment]}, attempt)
        hashes = {
            "list": eg.hash_elems(commitment),
            "commitments": context.commitment_hash,
            "base": context.crypto_base_hash,
        }
        unseen -= {name for name, value in hashes.items() if is_short(value, 32)}


@pytest.mark.parametrize("quorum", [1, 2, 16])
def test_a_backup_is_a_point_of_the_librarys_polynomial(guardian, quorum):
    seed = bytes([quorum]) * 32
    commitments = [
        eg.g_pow_p(eg.ElementModQ(guardian.call("bm_coefficient", [32], seed, index)[1]))
        for index in range(quorum)
    ]
    _, value = guardian.call("bm_polynomial_at", [32], seed, quorum, RECIPIENT)
    assert eg.verify_polynomial_coordinate(eg.ElementModQ(value), RECIPIENT, commitments)

    pad, sealed = guardian.make(
        "bm_backup_seal", [512, 32], scalar(value), element(SHORT), guardian.binding
    )
    assert sealed == value ^ tagged(b"backup", element(pad), element(powmod(pad, SECRET, P)))
    assert guardian.open_backup(pad, sealed, SECRET, commitments) == (GOOD, value)


def test_a_backup_is_hashed_at_fixed_width_and_must_be_below_q(guardian):
    mask = tagged(b"backup", element(SHORT), element(SHORT))
    assert guardian.open_backup(SHORT, 1 ^ mask, 1, [G]) == (GOOD, 1)
    assert guardian.open_backup(SHORT, (1 + Q) ^ mask, 1, [G]) == (WRONG, 0)


def test_a_drill_proof_is_as_the_header_describes(guardian):
    nonce = bytes(range(100, 132))
    (proof,) = guardian.make("bm_drill_prove", [64], scalar(SECRET), nonce, guardian.binding)
    commitment = recommit(G, SHORT, proof)
    assert proof >> 256 == tagged(b"drill", nonce, element(SHORT), element(commitment)) % Q
