import zxingcpp
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt
from mnemonic import Mnemonic

from ballotmesh.protocol.qr_codes import fingerprint_qr
from ballotmesh.protocol.spoken import Compared, spoken
from ballotmesh.support.fingerprints import fingerprint_matches

DIGEST = bytes(range(32))


def test_the_words_are_as_many_and_as_costly_as_the_docs_say():
    words = Mnemonic("english").wordlist
    for name, count in {"board": 6, "registrar": 6, "box": 8, "panel": 10}.items():
        salt = b"ballotmesh/1/spoken " + name.encode()
        stretched = Scrypt(salt, 32, n=16384, r=8, p=1).derive(DIGEST[:20])
        bits = "".join(f"{byte:08b}" for byte in stretched)
        expected = [words[int(bits[11 * place :][:11], 2)] for place in range(count)]
        assert spoken(Compared[name.upper()], DIGEST).split() == expected


def test_the_qr_code_is_what_expect_takes():
    rows = list(fingerprint_qr(DIGEST).matrix_iter(scale=4))
    pixels = bytes(0 if dark else 255 for row in rows for dark in row)
    [found] = zxingcpp.read_barcodes(memoryview(pixels).cast("B", (len(rows), len(rows))))
    assert fingerprint_matches(found.text, DIGEST)
