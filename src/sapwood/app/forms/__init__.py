"""Turns the fields of the app's forms into what the commands would make of their options."""
