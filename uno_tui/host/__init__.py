"""A packet and the time in; what to save and what to send out. No clock, socket or disk here."""
