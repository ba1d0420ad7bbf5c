"""Opening the doors that a table's flags ask for. Only a host that needs one imports it."""

from typing import TYPE_CHECKING

from uno_tui.runtime.relays import usual_page_url
from uno_tui.storage.settings import load_settings

if TYPE_CHECKING:
    from uno_tui.runtime.hosting.place import Place


async def open_doors(place: "Place") -> None:
    options = place.config.network
    if options and options.ssh and not place.ssh:
        from uno_tui.doors.ssh.door import open_door

        place.ssh = await open_door(place)
    if options and options.web and not place.web:
        from uno_tui.doors.http.door import open_web_door

        place.web = await open_web_door(place)
    # A host at the screen may yet add a relay. The embedded broker takes no WebSocket.
    at_screen = place.config.options.policies.host_at_screen
    if options and (options.relays or options.broker or at_screen) and not place.links.pages:
        from uno_tui.doors.relay.door import RelayDoor

        place.links.pages = RelayDoor(place, options.page_url or usual_page_url(load_settings()[0]))
