"""`ballotmesh publish`: the record, the results and a site, ready for any web host."""

import argparse

from ballotmesh.apps.cli.arguments import Commands, add_command, add_folder
from ballotmesh.apps.cli.output import Output


def register(commands: Commands) -> None:
    parser = add_command(commands, "publish", "verify the record, and write the public site", run)
    add_folder(parser)
    parser.add_path("--out", "DIR", "where to write (default: FOLDER/published)")
    parser.add_switch(
        "--totals-only",
        "publish the sums and their proofs, and keep the ballots for observers (p256 only)",
    )


def run(arguments: argparse.Namespace, output: Output) -> None:
    from ballotmesh.apps.site.publication import publish
    from ballotmesh.roles.officer.election import Election

    with Election(arguments.folder) as election:
        publication = publish(
            election, arguments.out, output.progress, totals_only=arguments.totals_only
        )
    output.say_all(publication.notices)
    output.say(f"The whole record is valid. To see the site, open {publication.index}")
    output.say(f"All of {publication.folder} is public: copy it to any web host, or hand it out.")
    output.result(
        {
            "site": str(publication.folder),
            "record": str(publication.record),
            "zip": str(publication.record_zip),
            "csv": str(publication.results_csv),
            "notices": publication.notices,
        }
    )
