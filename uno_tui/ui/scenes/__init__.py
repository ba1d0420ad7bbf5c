"""What the room shows at each stage of a table: the lobby, the play, the scores."""
