"""A real link, through pyserial, to a real node."""

import random
import threading

import pytest
from helpers.host_boards import envelope, status_of, wait_until
from helpers.serial_cable import BOOT_TEXT, Cable

from ballotmesh.apps.rehearsal import HostMesh
from ballotmesh.boards.link import USB_BOARD, Link, line
from ballotmesh.protocol.wire import ballotmesh_pb2 as pb


@pytest.fixture
def mesh(tmp_path):
    with HostMesh(tmp_path / "boards", 0) as mesh:
        yield mesh


@pytest.fixture
def cable(tmp_path, mesh):
    with Cable(tmp_path / "cable", mesh.port(0)) as cable:
        yield cable


def assert_answers_come_once_and_in_order(link, count=40):
    for serial in range(1, count + 1):
        wait_until(lambda s=serial: link.send(USB_BOARD, envelope(s, query=pb.Query())))
        received = wait_until(lambda: link.receive(1))
        assert received.address == USB_BOARD
        assert pb.Message.FromString(pb.Envelope.FromString(received.data).message).serial == serial


def sometimes(spoil):
    """Spoils a fifth of the pieces, each at some place inside it."""
    chance = random.Random(1)
    return lambda data: spoil(data, chance.randrange(len(data))) if chance.random() < 0.2 else data


def test_boot_text_before_frames_costs_nothing(cable):
    cable.to_computer = lambda data: BOOT_TEXT + data if data.startswith(b"\0") else data
    with Link(cable.path) as link:
        assert_answers_come_once_and_in_order(link)
        assert link.counters()["frames_damaged"] > 0


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda data, at: data[:at] + BOOT_TEXT + data[at:], id="boot text inside"),
        pytest.param(lambda data, at: data[:at] + data[at + 3 :], id="dropped bytes"),
    ],
)
def test_damaged_frames_are_made_good(cable, spoil):
    cable.to_computer = sometimes(spoil)
    cable.to_board = sometimes(spoil)
    with Link(cable.path) as link:
        assert_answers_come_once_and_in_order(link)
        assert link.counters()["frames_damaged"] > 0


def test_a_board_that_resets_when_the_port_opens(mesh, cable):
    def reset(_):
        mesh.switch_off(0)
        cable.say(BOOT_TEXT + b"\0\xfe\x80")
        mesh.switch_on(0)
        cable.to_board = lambda data: data
        return b""

    cable.to_board = reset
    with Link(cable.path) as link:
        assert_answers_come_once_and_in_order(link, 3)
        assert link.counters()["frames_damaged"] > 0


def test_a_port_that_vanishes_and_returns(mesh):
    with Link(mesh.port(0)) as link:
        status_of(link)
        mesh.switch_off(0)
        wait_until(lambda: not link.connected)
        assert link.send(USB_BOARD, envelope(query=pb.Query()))
        assert link.unsettled(USB_BOARD) == 1
        mesh.switch_on(0)
        wait_until(lambda: link.connected)
        assert status_of(link).role == pb.ROLE_BLANK
        assert link.counters()["port_reopened"] >= 1


def test_a_port_that_stays_open_but_is_dead_is_opened_again(cable, monkeypatch):
    monkeypatch.setattr(line, "DEAD_AFTER_S", 1.5)
    with Link(cable.path) as link:
        status_of(link)
        cable.replace_port()
        assert status_of(link).role == pb.ROLE_BLANK
        assert link.counters()["port_reopened"] >= 1


def test_a_port_that_takes_no_more_bytes_blocks_nobody(cable, monkeypatch):
    monkeypatch.setattr(line, "DEAD_AFTER_S", 1.5)
    port = line.Line(cable.path)
    cable.replace_port()
    while port.has_room:
        port.write(bytes(1000))
    wait_until(lambda: port.keep_open(heard=False) or port.reopenings)
    assert port.has_room
    port.close()


def test_the_next_user_of_a_port_starts_afresh(mesh):
    for _ in range(5):
        with Link(mesh.port(0)) as link:
            assert status_of(link).role == pb.ROLE_BLANK
    assert not link.connected
    with pytest.raises(RuntimeError, match="not open"):
        link.receive(0)


def test_closing_wakes_a_thread_that_waits(mesh):
    woken = []

    def listen():
        with pytest.raises(RuntimeError, match="not open"):
            link.receive(float("inf"))
        woken.append(True)

    with Link(mesh.port(0)) as link:
        listener = threading.Thread(target=listen, daemon=True)
        listener.start()
    listener.join()
    assert woken
