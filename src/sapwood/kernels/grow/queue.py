"""The nodes that wait to be searched or split, as a binary heap. Lower layer, higher key and then leftmost go first."""

from sapwood.arrays import Array, Record
from sapwood.kernels.runtime import inlined, step


@inlined
def _precedes(first: Record, second: Record) -> bool:
    if first["layer"] != second["layer"]:
        return first["layer"] < second["layer"]
    if first["key"] != second["key"]:
        return first["key"] > second["key"]
    return first["start"] < second["start"]


@step
def push(queue: Array, progress: Record, nodes: Array, index: int) -> None:
    place = progress["n_queued"]
    progress["n_queued"] += 1
    while place:
        parent = (place - 1) // 2
        if not _precedes(nodes[index], nodes[queue[parent]]):
            break
        queue[place] = queue[parent]
        place = parent
    queue[place] = index


@step
def drop_first(queue: Array, progress: Record, nodes: Array) -> None:
    progress["n_queued"] -= 1
    size = progress["n_queued"]
    index = queue[size]
    place = 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size and _precedes(nodes[queue[child + 1]], nodes[queue[child]]):
            child += 1
        if not _precedes(nodes[queue[child]], nodes[index]):
            break
        queue[place] = queue[child]
        place = child
    queue[place] = index
