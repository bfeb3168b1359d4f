"""Scenes as matplotlib figures, and figures as files. Only `painter` loads matplotlib when it is imported."""
