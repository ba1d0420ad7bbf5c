"""The host and its guests, from the handshake to real processes."""
