"""Each fails if Numba changes something that we use beyond its documentation."""

import numba
import numpy as np
import pytest

from sapwood.kernels.numba_internals import UNDOCUMENTED_OPTIONS, key_cache_on


def test_our_options_turn_reference_counting_off():
    def allocate():
        return np.empty(3).size

    assert numba.njit(allocate)() == 3
    with pytest.raises(numba.errors.NumbaError):
        numba.njit(**UNDOCUMENTED_OPTIONS)(allocate)()


def test_our_options_leave_out_the_wrapper_for_c():
    def has_wrapper(**options):
        compiled = numba.njit("int64()", **options)(lambda: 1)
        return "cfunc." in compiled.inspect_llvm(())

    assert has_wrapper()
    assert not has_wrapper(**UNDOCUMENTED_OPTIONS)


def test_the_digest_names_the_cache_files(tmp_path, monkeypatch):
    def one():
        return 1

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    key_cache_on(one, "0123abc")
    numba.njit(cache=True)(one)()
    assert list(tmp_path.rglob("*one_0123abc*"))
