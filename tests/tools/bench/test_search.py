import pytest

from connect4.install.errors import InstallError
from tools.bench import search


def test_a_test_set_is_read_or_its_fault_named(tmp_path):
    path = tmp_path / "set"
    with pytest.raises(OSError):
        search.read(path)
    path.write_text("4455 18\n44553 -18\n")
    assert search.read(path) == [(bytes([3, 3, 4, 4]), 1), (bytes([3, 3, 4, 4, 2]), -1)]
    path.write_text("4455 18\n49 0\n")
    with pytest.raises(InstallError, match="line 2"):
        search.read(path)
