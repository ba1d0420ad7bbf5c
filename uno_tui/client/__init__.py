"""A guest's side of the table: joining, retrying, catching up. No clock, socket or disk here."""
