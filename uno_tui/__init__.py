"""UNO for friends who are far apart and live in terminals.

The only Python interface that is offered is `uno_tui.bots`.
"""

__all__: list[str] = []
__version__ = "3.0.0"
