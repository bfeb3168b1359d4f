"""A tree in words. Text, rules, reasons, the working, pictures and exports all take their wording from here."""
