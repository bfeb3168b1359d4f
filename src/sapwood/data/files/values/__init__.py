"""Giving a column its type: by what it holds in a training file, and by what the model expects in a new one."""
