"""Which rows are held out, and what the answers on them are worth."""
