"""Opening the doors that a table's flags ask for. Only a host that needs one imports it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from uno_tui.runtime.hosting.hosted_table import HostedTable


async def open_doors(hosted: "HostedTable") -> None:
    options = hosted.config.network
    if options and options.ssh:
        from uno_tui.doors.ssh.door import open_door

        hosted.door = await open_door(hosted)
    if options and options.web:
        from uno_tui.doors.http.door import open_web_door

        hosted.web = await open_web_door(hosted)
