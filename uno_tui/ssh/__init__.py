"""The SSH door: friends play with nothing but `ssh`."""
