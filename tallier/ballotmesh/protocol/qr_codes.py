"""Tracking codes and fingerprints as QR codes. They are apart, since segno is slow to import."""

import segno

from ballotmesh.protocol.tracking import tracking_digits
from ballotmesh.support.fingerprints import fingerprint_text


def tracking_qr(code: bytes) -> segno.QRCode:
    """25 modules a side, which leaves room beside it on a terminal of 80 by 24."""
    return segno.make_qr(tracking_digits(code), error="L", version=2)


def fingerprint_qr(digest: bytes) -> segno.QRCode:
    """The hexadecimal fingerprint, as `--expect` takes it."""
    return segno.make_qr(fingerprint_text(digest), error="L")
