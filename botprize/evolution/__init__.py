"""Interactive evolution of a bot, for any game."""
