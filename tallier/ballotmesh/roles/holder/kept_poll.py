"""One poll's files on a holder's computer, and what has been made of them."""

from dataclasses import dataclass
from pathlib import Path

from ballotmesh.protocol.wire import pb
from ballotmesh.protocol.wire.digests import NO_DIGEST
from ballotmesh.record.additions import join_record
from ballotmesh.record.report import Report
from ballotmesh.roles.holder.audit import Audit, audit_box, audit_record
from ballotmesh.roles.officer.file_names import BOX_ZIP_NAME
from ballotmesh.support.errors import BallotmeshError
from ballotmesh.support.files import sync_to_disk
from ballotmesh.support.progress import Progress


@dataclass
class KeptPoll:
    """Only the files outlast a run. The next one verifies them again before it relies on them."""

    folder: Path
    key_fingerprint: bytes
    # The digest of the box that was last audited, and its audit if it passed.
    audited: bytes = b""
    audit: Audit | None = None
    awaits_answer: bool = False
    # The digests of the box and the additions that were last joined.
    joined: bytes = b""
    has_tried_stored_record: bool = False
    has_record: bool = False

    @classmethod
    def of(cls, poll: pb.HeldPoll, folder: Path) -> "KeptPoll":
        """Another panel has a poll of the same number."""
        name = f"poll-{poll.number}" if poll.number else "election"
        return cls(folder / f"{name}-{poll.key_fingerprint[:4].hex()}", poll.key_fingerprint)

    @property
    def box(self) -> Path:
        return self.folder / BOX_ZIP_NAME

    @property
    def additions(self) -> Path:
        return self.folder / "additions.zip"

    @property
    def record(self) -> Path:
        return self.folder / "record.zip"

    def audit_box(self, parcel: pb.Parcel, progress: Progress, jobs: int | None) -> None:
        self.audited, self.audit, self.awaits_answer = parcel.sha256, None, False
        self.audit = audit_box(self.box, self.key_fingerprint, progress, jobs)
        self.awaits_answer = True

    def keep_record(self, board: pb.Status, progress: Progress, jobs: int | None) -> Report:
        """Only a record that has passed takes the record's name."""
        unverified = self.folder / "unverified-record.zip"
        join_record(self.box, self.additions, unverified)
        report = self.verify_record(unverified, board, progress, jobs)
        unverified.replace(self.record)
        sync_to_disk(self.folder)
        sync_to_disk(self.folder.parent)
        return report

    def verify_record(
        self, path: Path, board: pb.Status, progress: Progress, jobs: int | None
    ) -> Report:
        """`board` is the board's status for this poll."""
        report, request = audit_record(path, self.key_fingerprint, progress, jobs)
        if not {board.approved_digest, board.locked_digest} <= {NO_DIGEST, request.digest}:
            raise BallotmeshError(
                f"{path} is the count of another ballot box than the one that your board approved "
                "or counted. Tell the other holders."
            )
        return report
