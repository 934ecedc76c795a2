"""Talks to host nodes with no more than a link, for the tests of the link and the rehearsal."""

import itertools
import time

from ballotmesh.boards.link import USB_BOARD, Link
from ballotmesh.protocol.wire import ballotmesh_pb2 as pb

PATIENCE_S = 120
_serials = itertools.count(1)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def envelope(serial=0, **body):
    message = pb.Message(version=1, serial=serial, **body)
    return pb.Envelope(message=message.SerializeToString()).SerializeToString()


def ask(link, address, **body):
    """The status that answers a message, which is sent again whenever it may have been lost."""
    serial = next(_serials)

    def answer():
        if link.unsettled(address) == 0:
            link.send(address, envelope(serial, **body))
        while received := link.receive(0.5):
            message = pb.Message.FromString(pb.Envelope.FromString(received.data).message)
            if received.address == address and message.serial == serial:
                return message
        return None

    message = wait_until(answer)
    assert message.WhichOneof("body") == "status", message
    return message.status


def status_of(link, address=USB_BOARD):
    return ask(link, address, query=pb.Query())


def enrol(mesh, number, *, root=False, secret=b"s" * 32):
    """Returns the board's address."""
    role = pb.ROLE_ROOT if root else pb.ROLE_GUARDIAN
    enrolment = pb.Enrolment(role=role, name=f"Board {number}", mesh_secret=secret, channel=6)
    with Link(mesh.port(number)) as link:
        return ask(link, USB_BOARD, enroll=pb.Enroll(enrolment=enrolment)).address


def enrol_all(mesh, **options):
    return [enrol(mesh, n, root=n == 0, **options) for n in range(mesh.guardians + 1)]
