"""What comes next, wherever an election stands."""

import shlex

from ballotmesh.protocol import Policy
from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.roles.officer.file_names import BOX_ZIP_NAME, CHARTER_NAME, PUBLIC_NAME


def next_step(election: Election) -> str:
    folder, phase = shlex.quote(str(election.folder)), election.phase
    if phase is Phase.SETUP:
        return f"Switch on the guardians, plug in the root, and run `ballotmesh charter {folder}`."
    if phase is Phase.CLOSED and not (
        election.box_fingerprint and (election.files / BOX_ZIP_NAME).exists()
    ):
        return f"Run `ballotmesh close {folder}` again, to write out the ballot box."
    if phase is Phase.CEREMONY and not (election.files / CHARTER_NAME).exists():
        return f"Run `ballotmesh ceremony {folder}`, which first writes {CHARTER_NAME} again."
    if phase is Phase.VOTING and (unfinished := election.store.imports.unfinished_names()):
        return f"An import was interrupted. Run `ballotmesh cast` on {unfinished[0]} again."

    if phase in (Phase.READY, Phase.VOTING) and election.has_registrar:
        return _next_step_with_roll(election, folder)

    def approval(name: str, command: str) -> str:
        if election.charter.terms.policy is Policy.BUTTON:
            return f"Run `ballotmesh {command} {folder}`, and have the holders press their buttons."
        return (
            f"Give {election.files / name} to the holders, who each run `ballotmesh guardian` on "
            f"it. Then run `ballotmesh {command} {folder}`."
        )

    return {
        Phase.CEREMONY: approval(CHARTER_NAME, "ceremony"),
        Phase.VOID: f"Run `ballotmesh restart {folder}` to begin again with fresh keys.",
        Phase.READY: f"Have the holders sign the page from `ballotmesh minutes {folder}`, then run "
        f"`ballotmesh open {folder}`.",
        Phase.VOTING: "Take ballots with `ballotmesh booth` or `ballotmesh cast`. When voting is "
        f"over, run `ballotmesh close {folder}`.",
        Phase.CLOSED: "Save a `ballotmesh backup` on another disk. "
        + approval(BOX_ZIP_NAME, "count"),
        Phase.COUNTED: f"Run `ballotmesh publish {folder}`. Once the result is final, the holders "
        "run `ballotmesh wipe`.",
    }[phase]


def _next_step_with_roll(election: Election, folder: str) -> str:
    if election.roll.digest is None:
        return (
            f"Have the holders sign the minutes. Give {election.files / PUBLIC_NAME} to the "
            f"registrar, for `ballotmesh credentials`, then run `ballotmesh roll {folder} FILE`."
        )
    if election.phase is Phase.READY:
        return f"Run `ballotmesh serve {folder}`, and `ballotmesh open {folder}` when it is time."
    return (
        f"Keep `ballotmesh serve {folder}` running. When voting is over, take the registrar's "
        f"latest roll and the booths' files, and run `ballotmesh close {folder}`."
    )
