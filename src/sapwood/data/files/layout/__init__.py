"""Finding the table in a text file or a sheet, among titles, totals and blank rows and columns."""
