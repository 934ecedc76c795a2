"""How the officer's commands show the ballot."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from ballotmesh.apps.cli.output import Output

if TYPE_CHECKING:
    from ballotmesh.model.manifest import Manifest


def show_ballot(manifest: "Manifest", output: Output) -> list[str]:
    """Returns its warnings, which are shown under --json too."""
    from ballotmesh.model.manifest import describing

    output.say_all((manifest.title, "", *describing.describe_ballot(manifest), ""))
    warnings = describing.warnings(manifest, datetime.now(UTC))
    output.caution(warnings)
    return warnings
