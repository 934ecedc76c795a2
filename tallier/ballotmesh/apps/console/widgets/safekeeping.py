"""What an officer may do at any step: hold a drill, and back the election up."""

import time

from ballotmesh.apps.console.dialogs.drill import DrillDialog
from ballotmesh.apps.console.dialogs.path_prompt import PathPrompt
from ballotmesh.apps.console.panel import Panel, one_at_a_time
from ballotmesh.roles.officer.backup import back_up


class Safekeeping(Panel):
    """It takes no room on the screen."""

    @one_at_a_time
    async def action_drill(self) -> None:
        await self.app.push_screen_wait(DrillDialog(self.backend))

    @one_at_a_time
    async def action_back_up(self) -> None:
        name = f"{self.backend.folder.resolve().name}-{time.strftime('%Y%m%d-%H%M%S')}.backup"
        advice = (
            "One file with every ballot so far. Put it on another disk, such as a USB stick, and "
            "keep it to yourself: it opens no ballot, but it can speak to the boards as you."
        )
        path = await self.app.push_screen_wait(PathPrompt("Back up", advice, "Back up", name))
        if path is None:
            return
        path = path / name if path.is_dir() else path
        self.progress("Backing up", 0, 0)
        await self.backend.run(back_up, self.backend.election, path)
        self.end_progress()
        await self.tell(
            "Backed up",
            str(path.absolute()),
            "",
            "On another computer, `ballotmesh restore` makes an election folder of it.",
        )
