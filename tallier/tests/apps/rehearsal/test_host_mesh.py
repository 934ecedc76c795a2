from pathlib import Path

import pytest
from helpers.host_boards import enrol, enrol_all, envelope, status_of, wait_until

from ballotmesh.apps.rehearsal import HostMesh
from ballotmesh.boards.link import EVERYONE, Link
from ballotmesh.protocol.wire import ballotmesh_pb2 as pb
from ballotmesh.support.errors import BallotmeshError, InputError


def wait_for_place(link, address, parent, level):
    def is_there():
        health = status_of(link, address).health
        return (health.parent, health.level) == (parent, level)

    wait_until(is_there)


@pytest.mark.parametrize("mtu", [250, 1400])
def test_the_tallier_reaches_every_board_through_loss(tmp_path, mtu):
    with HostMesh(tmp_path, 5, loss=0.2, mtu=mtu) as mesh:
        addresses = enrol_all(mesh)
        with Link(mesh.port(0)) as link:
            names = [status_of(link, address).name for address in addresses]
            assert names == [f"Board {number}" for number in range(6)]
            assert link.mtu == mtu
            assert link.quality(addresses[5]) is not None


def test_children_find_another_parent_while_theirs_is_off(tmp_path):
    with HostMesh(tmp_path, 3, parents=[0, 1, 2]) as mesh:
        addresses = enrol_all(mesh)
        with Link(mesh.port(0)) as link:
            wait_for_place(link, addresses[3], addresses[2], 4)
            mesh.switch_off(2)
            assert not mesh.is_on(2)
            assert not Path(mesh.port(2)).is_symlink()
            wait_for_place(link, addresses[3], addresses[1], 3)
            mesh.switch_on(2)
            wait_for_place(link, addresses[3], addresses[2], 4)


def test_a_blank_board_is_passed_over_and_a_spare_can_be_the_root(tmp_path):
    with HostMesh(tmp_path, 3) as mesh:
        mesh.switch_off(0)
        guardian = enrol(mesh, 2)
        root = enrol(mesh, 3, root=True)
        with Link(mesh.port(3)) as link:
            wait_for_place(link, guardian, root, 2)


def test_total_loss_stops_messages_until_it_ends(tmp_path):
    with HostMesh(tmp_path, 1, loss=1) as mesh:
        _, guardian = enrol_all(mesh)
        with Link(mesh.port(0)) as link:
            wait_until(lambda: link.send(guardian, envelope(query=pb.Query())))
            assert link.receive(1) is None
            mesh.set_loss(0)
            assert status_of(link, guardian).name == "Board 1"


def test_a_broadcast_is_answered_by_every_guardian(tmp_path):
    with HostMesh(tmp_path, 4) as mesh:
        unheard = set(enrol_all(mesh)[1:])
        with Link(mesh.port(0)) as link:

            def all_heard():
                link.send(EVERYONE, envelope(query=pb.Query()))
                while received := link.receive(0.2):
                    unheard.discard(received.address)
                return not unheard

            wait_until(all_heard)


def test_boards_return_with_their_stores_and_the_seed_makes_no_key(tmp_path):
    def identities(folder):
        with HostMesh(folder, 1, seed=7) as mesh, Link(mesh.port(1)) as link:
            return status_of(link).identity_key

    for name in ("a", "b"):
        with HostMesh(tmp_path / name, 1, seed=7) as mesh:
            enrol_all(mesh)
    assert identities(tmp_path / "a") == identities(tmp_path / "a") != identities(tmp_path / "b")


def test_two_meshes_run_at_once_but_not_in_one_folder(tmp_path):
    with HostMesh(tmp_path / "a", 1) as first, HostMesh(tmp_path / "b", 1) as second:
        with pytest.raises(BallotmeshError, match="already running"), HostMesh(tmp_path / "a", 1):
            pass
        for mesh in (first, second):
            _, guardian = enrol_all(mesh)
            with Link(mesh.port(0)) as link:
                assert status_of(link, guardian).address == guardian


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"loss": 1.5}, "loss is a share"),
        ({"loss": float("nan")}, "loss is a share"),
        ({"mtu": 249}, "the MTU is from 250"),
        ({"parents": [0]}, "need 2 parents"),
        ({"parents": [2, 1]}, "do not lead to board 0"),
        ({"parents": [0, 9]}, "do not lead to board 0"),
    ],
)
def test_impossible_settings_are_refused(tmp_path, settings, cause):
    with pytest.raises(InputError, match=cause):
        HostMesh(tmp_path, 2, **settings)


def test_a_file_in_place_of_the_folder_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="file: cannot hold"), HostMesh(tmp_path / "file", 1):
        pass
