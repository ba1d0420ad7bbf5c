"""The web door: a page with which a friend plays from any browser.

Each guest's client and controller run in the host's process. The page, in `static/`, draws the
controller's display and sends intents back over a WebSocket. It knows no rule.
"""
