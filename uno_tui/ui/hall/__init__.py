"""A club's hall in the terminal."""
