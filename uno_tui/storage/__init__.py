"""All that is kept on disk. See docs/files.md."""
