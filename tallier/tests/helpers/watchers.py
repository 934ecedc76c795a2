"""Watchers, and servers that lie to them."""

from contextlib import contextmanager
from types import SimpleNamespace
from urllib.parse import urlsplit

from helpers.relays import Relay

from ballotmesh.apps.server import Server, Settings
from ballotmesh.roles.officer.watchers import Watchers
from ballotmesh.roles.watcher import Watcher, WatcherFolder


def served(held, **settings):
    return Server(held, Settings(**{"port": 0} | settings), print)


@contextmanager
def watcher_folder(path, named_by=None):
    with WatcherFolder.create(path) as folder:
        if named_by:
            Watchers(named_by).add(folder.public_key, path.name)
        yield folder


def watch(folder, held):
    """One round, against a server of its own. Returns what the watcher said."""
    said = []
    with served(held) as server:
        Watcher(folder, server.url, said.append).catch_up()
    return " ".join(said)


@contextmanager
def proxy(server):
    """Stands before a server on loopback. Its `alter` may change each exchange's answer."""
    middle = SimpleNamespace(alter=lambda _exchange: None, exchanges=[])

    def answer(one, forward):
        forward()
        middle.exchanges.append(one)
        middle.alter(one)

    with Relay(urlsplit(server.url).netloc, answer) as relay:
        middle.url = f"http://{relay.address}/"
        yield middle
