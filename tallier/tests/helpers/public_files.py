"""What a registrar knows of an election, made up without a ceremony."""

from helpers.elections import referendum

from ballotmesh.protocol.roll.scope import RollScope
from ballotmesh.roles.registrar.public_file import PublicFile
from ballotmesh.suites.registry import SUITES


def lone_election(manifest=None, suite="standard", fewest=5):
    manifest = manifest or referendum()
    scope = RollScope(bytes(range(32)), b"", SUITES[suite], manifest)
    return PublicFile(manifest.title, scope, fewest, manifest.groups)


def meeting(*groups, fewest=5):
    scope = RollScope(bytes(range(32)), b"", SUITES["p256"], None, 100)
    return PublicFile("Annual meeting", scope, fewest, groups)
