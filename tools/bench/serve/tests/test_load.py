import pytest
from tools.bench.serve.electorate import open_election
from tools.bench.serve.load import cast_all, require_honoured


def test_every_receipt_is_honoured_though_the_server_is_killed(tmp_path):
    voters, folder = open_election(tmp_path, 45), tmp_path / "election"
    outcome = cast_all(folder, voters, connections=5, kills=2)
    require_honoured(folder, voters, outcome)
    assert len(outcome.receipts) == 50

    outcome.receipts.pop()
    with pytest.raises(AssertionError, match="receipts promise"):
        require_honoured(folder, voters, outcome)
