"""Things to do, which the briefing brings up until they are closed."""
