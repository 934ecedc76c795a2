"""The page's signatures, in browsers that lack Ed25519 and installations that lack its library."""

import hashlib
import random
import shutil
from contextlib import contextmanager

import pytest
from helpers.handsets import link_of
from helpers.societies import keyed_trial
from nacl.bindings import crypto_core_ed25519_add as add
from nacl.bindings import crypto_scalarmult_ed25519_base_noclamp as times_base

from ballotmesh.apps.server import app, running
from ballotmesh.protocol.wire.envelope import Signer, signature_holds

ORDER = 2**252 + 27742317777372353535851937790883648493
PRIME = 2**255 - 19
# As iOS 15 is.
WITHOUT_ED25519 = """
delete AbortSignal.timeout;
for (const name of ["generateKey", "importKey", "sign", "verify"]) {
  crypto.subtle[name] = () => Promise.reject(new DOMException("", "NotSupportedError"));
}"""
# Chromium's driver needs it too, and gets it back once the page has shown a screen.
WITHOUT_HAS_OWN = """const { hasOwn } = Object;
delete Object.hasOwn;
new MutationObserver(() => document.querySelector("h1[tabindex]") && (Object.hasOwn = hasOwn))
  .observe(document, { childList: true, subtree: true });"""
JUDGE = """async ([cases, seeds]) => {
  const { fromHex, toHex } = await import("/bytes.js");
  const { signatureHolds, signerFrom } = await import("/signatures.js");
  const signers = await Promise.all(seeds.map((seed) => signerFrom(fromHex(seed))));
  const signed = async ({ publicKey, sign }) => toHex(await sign(publicKey));
  return [
    await Promise.all(cases.map((parts) => signatureHolds(...parts.map(fromHex)))),
    await Promise.all(signers.map(signed)),
  ];
}"""


@pytest.fixture(scope="module")
def keyed_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("signing")
    with keyed_trial(folder, suite="p256"):
        return folder


@pytest.fixture
def opened(society, handset, tmp_path, monkeypatch):
    """A member's link, in a browser that `ageing` has taken something from."""

    @contextmanager
    def opening(ageing="", missing=""):
        page = tmp_path / "page"
        shutil.copytree(app.PAGE_FOLDER, page)
        if missing:
            (page / "libraries" / missing).unlink()
        (page / "ageing.js").write_text(ageing)
        markup = (page / "index.html").read_text()
        script = '<script src="ageing.js"></script></head>'
        (page / "index.html").write_text(markup.replace("</head>", script))
        for module in (app, running):
            monkeypatch.setattr(module, "PAGE_FOLDER", page)
        with society.serving() as server:
            yield handset(link_of(society, 1, server))

    return opening


def little(number):
    return number.to_bytes(32, "little")


def crooked_signatures(rng):
    """Those on which implementations are known to differ, and others that are plainly wrong."""
    neutral, of_order_2, of_order_4 = little(1), little(PRIME - 1), little(0)
    for key_part in (neutral, of_order_2, of_order_4):
        for commitment_part in (neutral, of_order_2, of_order_4) * 4:
            secret, nonce, digest = rng.randrange(ORDER), rng.randrange(ORDER), rng.randbytes(32)
            key = add(times_base(little(secret)), key_part)
            commitment = add(times_base(little(nonce)), commitment_part)
            challenge = hashlib.sha512(commitment + key + digest).digest()
            response = (nonce + int.from_bytes(challenge, "little") * secret) % ORDER
            yield commitment + little(response), key, digest
    spellings = (neutral, little(PRIME + 1), little(1 + 2**255), of_order_2, little(PRIME))
    for key in (*spellings, little(2)):
        for commitment in spellings:
            yield commitment + little(0), key, rng.randbytes(32)
    signer, digest = Signer(rng.randbytes(32)), rng.randbytes(32)
    good, key = signer.sign(digest), signer.public_key
    unreduced = good[:32] + little(int.from_bytes(good[32:], "little") + ORDER)
    for signature in (good, unreduced, good + b"\0", good[:-1], good[::-1], b""):
        yield signature, key, digest
    yield from ((good, key, digest[::-1]), (good, key[:-1], digest), (good, key + b"\0", digest))


def test_a_phone_without_ed25519_votes_and_judges_as_an_audit_does(opened):
    rng = random.Random(25519)
    cases, seeds = list(crooked_signatures(rng)), [rng.randbytes(32) for _ in range(8)]
    with opened(WITHOUT_ED25519) as phone:
        phone.cast("Ada")
        in_hex = [[part.hex() for part in case] for case in cases], [seed.hex() for seed in seeds]
        verdicts, signatures = phone.run(JUDGE, in_hex)
    assert verdicts == [signature_holds(*case) for case in cases]
    assert set(verdicts[:36]) == set(verdicts[36:66]) == {True, False}
    assert signatures == [one.sign(one.public_key).hex() for one in map(Signer, seeds)]


def test_without_the_library_a_new_phone_votes_and_the_officer_is_told(opened, capsys):
    with opened(missing="ed25519.js") as phone:
        phone.cast("Ada")
    assert "Older phones and browsers cannot vote" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("ageing", "missing"),
    [
        (WITHOUT_ED25519, "ed25519.js"),
        ("delete Crypto.prototype.subtle", ""),
        (WITHOUT_HAS_OWN, ""),
        ("Worker = class { terminate() {} }", ""),
    ],
    ids=["no Ed25519 at all", "no HTTPS", "iOS 15.3", "Firefox 113"],
)
def test_too_old_a_browser_is_told_so_at_once(opened, ageing, missing):
    with opened(ageing, missing) as phone:
        phone.reaches("This browser cannot vote here")
