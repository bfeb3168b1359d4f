"""ID3 as the textbooks program it, on lists of lists. It is the benchmark's peer and the tests' reference."""

from collections import Counter
from math import log2


def entropy(rows):
    counts = {}
    for row in rows:
        counts[row[-1]] = counts.get(row[-1], 0) + 1
    return -sum(count / len(rows) * log2(count / len(rows)) for count in counts.values())


def rows_with(rows, column, value):
    """Return the rows that have `value` in `column`, without that column."""
    return [row[:column] + row[column + 1 :] for row in rows if row[column] == value]


def grow(rows, names):
    counts = Counter(row[-1] for row in rows)
    if len(counts) == 1:
        return rows[0][-1]

    best_column = None
    best_gain = 0.0
    before = entropy(rows)
    for column in range(len(names)):
        parts = [rows_with(rows, column, value) for value in {row[column] for row in rows}]
        gain = before - sum(len(part) / len(rows) * entropy(part) for part in parts)
        if gain > best_gain + 1e-12:
            best_column = column
            best_gain = gain
    if best_column is None:
        return max(sorted(counts), key=counts.get)
    others = names[:best_column] + names[best_column + 1 :]
    values = {row[best_column] for row in rows}
    return {names[best_column]: {value: grow(rows_with(rows, best_column, value), others) for value in values}}
