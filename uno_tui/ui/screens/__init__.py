"""One screen, or one family of dialogs, a file."""
