"""What the formats that are text need: encodings, separators and quoting."""
