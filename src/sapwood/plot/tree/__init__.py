"""The picture of a tree: which nodes it shows, the card of each, where they go, and the key beneath."""
