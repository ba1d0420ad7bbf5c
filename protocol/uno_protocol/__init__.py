"""The vocabulary that hosts and guests share. What is promised is the wire, not this package."""

__all__: list[str] = []
