"""The doors, as far as their place and its lobby know them. `uno_tui/doors/` has them whole."""

from typing import Protocol


class SshDoor(Protocol):
    command: str
    fingerprint: str
    host_name: str
    port: int

    async def close(self) -> None: ...


class WebDoor(Protocol):
    link: str
    port: int

    async def close(self) -> None: ...


class RelayDoor(Protocol):
    """The door for pages that come by the brokers."""

    @property
    def link(self) -> str: ...

    @property
    def has_guests(self) -> bool: ...

    def receive(self, route: int, packet: bytes) -> None: ...

    async def close(self) -> None: ...
