"""Instruction counts are exact, so these hold on a loaded machine too."""

from tools.emulator import bench

KIB = 1024


def test_the_arithmetic_keeps_its_lead_its_constant_time_and_its_memory():
    result = bench.measure()
    assert result["ratios"]["keygen"] >= 12
    assert result["ratios"]["decrypt"] >= 5
    assert result["ratios"]["decrypt_two_missing"] >= 7
    assert result["operations"]["decrypt"]["ours"] >= 8 * result["p256"]["decrypt"]["ours"]
    assert result["constant_time"]
    stack = max(operation["stack_bytes"] for operation in result["operations"].values())
    assert 0 < stack <= 42 * KIB - result["workspace_bytes"]


def test_a_poll_costs_a_guardian_no_more_signatures_than_its_messages_need():
    """They are over a third of its time."""
    steps = bench.measure_poll()
    peers, quorum, totals = 4, 3, 3
    own_entries = quorum + peers + len(["Commit", "Echo", "Confirm", "Live"])
    peers_entries = peers * (quorum + len(["Commit", "Echo", "Backup", "Confirm"]))
    assert (steps["ceremony"]["signed"], steps["ceremony"]["checked"]) == (
        own_entries,
        1 + peers_entries,
    )
    assert steps["count"]["checked"] == len(["Request", "Lock"]) + quorum + totals
    assert steps["ceremony"]["instructions"] < 300e6
