"""Everything that we use of Numba beyond its documented promises. A test fails if any of it stops working."""

from collections.abc import Callable
from typing import Any

UNDOCUMENTED_OPTIONS = {
    # Kernels allocate nothing, so they need no reference counts, which would be updated for every view of an array.
    "_nrt": False,
    # Nothing calls them from C, and each wrapper takes time to compile.
    "no_cfunc_wrapper": True,
}


def key_cache_on(function: Callable[..., Any], digest: str) -> None:
    """Make a change of `digest` void the function's compiled code on disk.

    Numba watches only the function's own file, and would miss a change to a callee in another. But it names its
    cache files by `__qualname__`.
    """
    function.__qualname__ = f"{function.__name__}_{digest}"
