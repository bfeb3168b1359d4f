"""Whether the headline can be trusted: `python -m benchmarks.honesty [PART ...]` runs the parts named, or all."""

import sys

from benchmarks.honesty import accuracy, false_alarms, leaks, levels, scores
from benchmarks.timing import print_table

PARTS = {"accuracy": accuracy, "scores": scores, "leaks": leaks, "false-alarms": false_alarms, "levels": levels}

for name in sys.argv[1:] or PARTS:
    print_table(PARTS[name].HEADINGS, PARTS[name].measured())
    print()
