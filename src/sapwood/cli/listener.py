"""Shows a job's events on the console."""

from sapwood.cli.console import Console
from sapwood.workflow.event_messages import event_message
from sapwood.workflow.events import Event, Listener, Remark, Searching


def console_listener(console: Console, *, with_progress: bool = True) -> Listener:
    """Return what a job reports to. A progress bar appears if the job takes long."""
    if with_progress:
        console.allow_progress()

    def show(event: Event) -> None:
        message = event_message(event)
        if isinstance(event, Remark):
            console.note(message)
        elif isinstance(event, Searching) and event.trees_planned:
            console.progress.update(message.text(console.lang), event.trees_done, event.trees_planned)
        else:
            console.progress.update(message.text(console.lang))

    return show
