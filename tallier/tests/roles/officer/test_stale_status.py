from types import SimpleNamespace

from ballotmesh.boards import Mesh
from ballotmesh.boards.link import Received
from ballotmesh.protocol.wire import pb, seal


def test_a_status_left_over_from_the_port_s_last_user_is_no_sighting():
    """A board repeats what was not acknowledged to whoever opens the port next."""
    mesh = Mesh("unopened")
    answers = [
        Received(address, seal(pb.Message(serial=serial, status=pb.Status())))
        for address, serial in ((20, mesh.serial), (21, mesh.serial + 1))
    ]
    mesh.link = SimpleNamespace(receive=lambda _timeout_s: answers.pop() if answers else None)
    assert len(list(mesh.listen(0))) == 2
    assert list(mesh.statuses) == [20]
