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
    while place and _precedes(nodes[index], nodes[queue[(place - 1) // 2]]):
        queue[place] = queue[(place - 1) // 2]
        place = (place - 1) // 2
    queue[place] = index


@step
def drop_first(queue: Array, progress: Record, nodes: Array) -> None:
    progress["n_queued"] -= 1
    size = progress["n_queued"]
    index, place = queue[size], 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size and _precedes(nodes[queue[child + 1]], nodes[queue[child]]):
            child += 1
        if not _precedes(nodes[queue[child]], nodes[index]):
            break
        queue[place], place = queue[child], child
    queue[place] = index
