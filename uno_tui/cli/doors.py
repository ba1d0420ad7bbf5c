"""Opening the doors that a table's flags ask for. Only a host that needs one imports it."""

from uno_tui.runtime.hosting.place import Place


async def open_doors(place: Place) -> None:
    options = place.config.network
    if options and options.ssh and not place.ssh:
        from uno_tui.doors.ssh.door import open_door

        place.ssh = await open_door(place)
    if options and options.web and not place.web:
        from uno_tui.doors.http.door import open_web_door

        place.web = await open_web_door(place)
