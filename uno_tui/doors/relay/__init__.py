"""The way in for the static page, which meets its host on a relay as a terminal does."""
