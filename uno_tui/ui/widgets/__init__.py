"""Things that are drawn on a canvas, and the one widget that shows a canvas."""
