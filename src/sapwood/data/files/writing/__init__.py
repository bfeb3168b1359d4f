"""Writing tables a batch at a time: verbatim for programs, and made safe for spreadsheets."""
