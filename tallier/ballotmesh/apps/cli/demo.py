"""`ballotmesh demo`: a whole election on boards that are processes of this computer."""

import argparse
import shlex
import tempfile
from contextlib import suppress
from pathlib import Path

from ballotmesh.apps.cli.arguments import (
    Commands,
    add_command,
    add_ignore_extra_columns,
    add_loss,
    add_suite,
    whole_number,
)
from ballotmesh.apps.cli.output import Output
from ballotmesh.apps.cli.results import results_as_json, show_results
from ballotmesh.support import limits
from ballotmesh.support.errors import BallotmeshError, InputError

_USUAL_VOTERS = 20


def register(commands: Commands) -> None:
    parser = add_command(commands, "demo", "run a whole election on simulated boards", run)
    parser.add_path("--manifest", "FILE", "TOML, or an ElectionGuard manifest")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--ballots", type=Path, metavar="FILE", help="CSV, .xlsx or JSON")
    source.add_argument(
        "--voters",
        type=whole_number(0, limits.MAX_BALLOTS_IN_FILE),
        metavar="N",
        help=f"make up this many ballots (default: {_USUAL_VOTERS})",
    )
    add_ignore_extra_columns(parser)
    parser.add_number(
        "--challenged", "N", 0, limits.MAX_CHALLENGED, "add this many challenged ballots", default=0
    )
    parser.add_number("--guardians", "N", 1, limits.MAX_GUARDIANS, "default: 5", default=5)
    parser.add_number("--quorum", "K", 1, limits.MAX_GUARDIANS, "default: the smallest majority")
    parser.add_guardians("--missing", "switch these guardians off before the count")
    add_loss(parser)
    parser.add_argument(
        "--seed", type=int, default=1, metavar="S", help="decides the loss and the made-up ballots"
    )
    add_suite(parser)
    parser.add_path(
        "--out",
        "DIR",
        "where the record goes, with the site in DIR.election/site; the same DIR resumes",
    )


def run(arguments: argparse.Namespace, output: Output) -> None:
    from ballotmesh.apps.rehearsal.demo import Demo, run_demo
    from ballotmesh.model.imports import demo_manifest
    from ballotmesh.model.manifest import load_manifest
    from ballotmesh.protocol.charter import smallest_majority
    from ballotmesh.roles.officer.session import StalledError

    demo = Demo(
        manifest=load_manifest(arguments.manifest) if arguments.manifest else demo_manifest(),
        ballots_file=arguments.ballots,
        ignore_extra_columns=arguments.ignore_extra_columns,
        voters=_USUAL_VOTERS if arguments.voters is None else arguments.voters,
        challenged=arguments.challenged,
        guardians=arguments.guardians,
        quorum=arguments.quorum or smallest_majority(arguments.guardians),
        missing=arguments.missing,
        loss=arguments.loss,
        seed=arguments.seed,
        suite=arguments.suite,
    )
    record = arguments.out or Path(tempfile.mkdtemp(prefix="ballotmesh-demo-")) / "record"
    where = shlex.quote(str(record))
    resume = f"To resume, run it again with --out {where}"
    try:
        results, publication = run_demo(demo, record, output.progress, output.warn)
    except StalledError as error:
        spare = demo.guardians - demo.quorum
        remedy = f"at most {spare} --missing" if len(demo.missing) > spare else "less --loss"
        raise BallotmeshError(f"{error.account}\n{resume} and {remedy}.") from None
    except KeyboardInterrupt:
        raise BallotmeshError(f"interrupted. {resume}.") from None
    except InputError:
        if not arguments.out:
            with suppress(OSError):
                record.parent.rmdir()
        raise
    output.say()
    output.say(demo.manifest.title)
    show_results(results, output)
    output.say("The decrypted totals are those of the plaintext ballots.")
    output.say(f"Check the record with: ballotmesh verify {where}")
    output.say(f"See the public site in a browser: {publication.index}")
    places = {"record": str(record), "site": str(publication.folder)}
    output.result(places | results_as_json(results))
