"""The words for events, which the commands and the app share. Jobs themselves never use them."""

from sapwood.language import Message
from sapwood.workflow import events


def event_message(event: events.Event) -> Message:
    match event:
        case events.ReadingTable():
            return Message("cli.reading")
        case events.Searching():
            return Message("cli.searching")
        case events.Growing():
            return Message("cli.growing")
        case events.Writing():
            return Message("cli.writing")
        case events.Predicting():
            return Message("cli.predicting", count=event.rows_done)
        case events.DetoursTaken():
            return event.summary.message()
        case events.Note() | events.GlyphsMissing():
            return event.message
