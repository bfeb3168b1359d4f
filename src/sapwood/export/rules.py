"""One rule for each leaf, as text."""

from sapwood.describe.rules import rules_text
from sapwood.export.declaration import Export

EXPORT = Export(suffix=".txt", write=rules_text, position=2)
