"""The C framing code, held against an encoder written from the documentation."""

import pytest
from helpers.serial_cable import DATA, HELLO, frame, welcome
from hypothesis import given, settings
from hypothesis import strategies as st

from ballotmesh.boards.link import EVERYONE, TALLIER, USB_BOARD
from ballotmesh.boards.link.terminal import MAX_MESSAGE_BYTES, Terminal

examples = settings(deadline=None, database=None, derandomize=True)
runs = st.one_of(st.binary(max_size=20), st.integers(240, 270).map(lambda size: b"\xff" * size))
payloads = st.lists(runs, max_size=5).map(b"".join)


def welcomed(mtu=1400):
    terminal = Terminal()
    terminal.feed(0, welcome(mtu))
    return terminal


def test_a_hello_has_the_documented_bytes():
    assert Terminal().next_frame(0) == frame(HELLO, 2, USB_BOARD)


@examples
@given(st.binary(max_size=3000), payloads, st.integers(1, 1500))
def test_a_frame_is_read_after_any_noise_in_pieces_of_any_size(noise, payload, piece):
    terminal = welcomed()
    line = noise + frame(DATA, 16, TALLIER, payload)
    for start in range(0, len(line), piece):
        terminal.feed(0, line[start : start + piece])
    assert terminal.counters()["datagrams_received"] == 1


@examples
@given(payloads, st.data())
def test_a_frame_with_a_changed_byte_is_never_read(payload, data):
    terminal = welcomed()
    line = bytearray(frame(DATA, 16, TALLIER, payload))
    line[data.draw(st.integers(1, len(line) - 2))] ^= data.draw(st.integers(1, 255))
    terminal.feed(0, bytes(line))
    assert terminal.counters()["datagrams_received"] == 0
    assert terminal.counters()["frames_damaged"] >= 1


@pytest.mark.parametrize("mtu", [0, 249, 1401, 65535])
def test_an_impossible_mtu_is_not_believed(mtu):
    terminal = welcomed(mtu)
    assert terminal.mtu is None
    assert not terminal.connected(0)
    assert not terminal.send(0, USB_BOARD, b"early")


@pytest.mark.parametrize("mtu", [250, 1400])
def test_frames_fit_the_boards_mtu(mtu):
    terminal = welcomed(mtu)
    assert terminal.send(0, EVERYONE, bytes(MAX_MESSAGE_BYTES))
    sizes = [len(terminal.next_frame(now_ms)) for now_ms in range(2000)]
    assert sum(sizes) > MAX_MESSAGE_BYTES
    assert max(sizes) <= mtu


def test_a_device_that_echoes_is_no_board():
    terminal = Terminal()
    terminal.feed(0, terminal.next_frame(0))
    assert not terminal.connected(0)
    assert terminal.counters()["frames_stray"] == 1


def test_a_full_terminal_refuses_and_has_room_again_once_it_gives_up():
    terminal = welcomed()
    taken = sum(terminal.send(0, 16, bytes(MAX_MESSAGE_BYTES)) for _ in range(1000))
    assert 0 < taken < 1000
    assert terminal.unsettled(16) == taken
    for now_ms in range(0, 25_000, 50):
        while terminal.next_frame(now_ms):
            pass
    assert terminal.unsettled(16) == 0
    assert terminal.counters()["messages_unknown"] == taken
    assert terminal.send(25_000, 16, bytes(MAX_MESSAGE_BYTES))


@pytest.mark.parametrize("address", [-1, 0, TALLIER, 2, 15, 2**32, 2**32 + 16])
def test_an_address_that_no_board_has_is_refused(address):
    with pytest.raises(ValueError, match="no board has the address"):
        welcomed().send(0, address, b"data")


def test_a_message_that_is_too_long_is_refused():
    with pytest.raises(ValueError, match="at most 2688 bytes"):
        welcomed().send(0, USB_BOARD, bytes(MAX_MESSAGE_BYTES + 1))
