"""Tables, running: hosts joined to the clock, the brokers and the disk."""
