"""The public record of an election: writing it, reading it and verifying it."""

from ballotmesh.record.registry import require_verifiable
from ballotmesh.record.report import BoxFacts, Problem, Report
from ballotmesh.record.source import RecordSource, open_record
from ballotmesh.record.verifier import verify_record
from ballotmesh.record.writer import RecordWriter, add_extra, finish_record

__all__ = [
    "BoxFacts",
    "Problem",
    "RecordSource",
    "RecordWriter",
    "Report",
    "add_extra",
    "finish_record",
    "open_record",
    "require_verifiable",
    "verify_record",
]
