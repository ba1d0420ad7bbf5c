"""The web door: an HTTP server that leads a browser to the page's front end, in `web/`."""
