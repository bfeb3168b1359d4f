"""The tree as indented text."""

from sapwood.describe.text import tree_text
from sapwood.export.declaration import Export

EXPORT = Export(suffix=".txt", write=tree_text, position=1)
