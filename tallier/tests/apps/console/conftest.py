import pytest


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def no_real_ports(monkeypatch):
    """A board that happens to be plugged into the test machine is left alone."""
    ports = []
    monkeypatch.setattr("ballotmesh.boards.usb.find_ports", lambda: ports)
    return ports
