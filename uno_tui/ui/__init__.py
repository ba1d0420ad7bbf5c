"""The screens, and the words for everything that the rest knows only as codes."""
