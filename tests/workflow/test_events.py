from itertools import groupby
from typing import get_args

from sapwood.describe.detour_summaries import ColumnDetours, DetourCause
from sapwood.search.run import SearchRequest
from sapwood.workflow import events
from sapwood.workflow.event_messages import event_message
from sapwood.workflow.jobs import TrainingFile, TuneJob
from sapwood.workflow.tuning import tune


def test_a_job_tells_its_phases_in_order_and_its_remarks_by_type(tmp_path):
    (tmp_path / "train.csv").write_text("colour,y\n" + "red,a\nblue,b\n" * 9)
    (tmp_path / "new.csv").write_text("colour\nred\ngreen\n")
    job = TuneJob(data=TrainingFile("train.csv"), request=SearchRequest(options={"max_splits": 1}), predict="new.csv")
    heard = []
    outcome = tune(job, tmp_path / "run", 1, heard.append)

    phases = [event for event in heard if isinstance(event, events.Phase)]
    assert [kind for kind, _ in groupby(phases, type)] == list(get_args(events.Phase))
    searched = [phase for phase in phases if isinstance(phase, events.Searching)]
    assert searched[-1].trees_done == searched[-1].trees_planned > 0
    assert phases[-1] == events.Predicting(rows_done=2)
    assert outcome.answers.total() == 2

    unseen = ColumnDetours(cause=DetourCause.UNSEEN, column="colour", n_rows=1, examples=("green",))
    assert events.DetoursTaken(unseen) in heard
    for event in heard:
        assert event_message(event).text("en") != event_message(event).text("zh")
