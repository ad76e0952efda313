import pytest

from connect4.install.errors import InstallError
from tools.bench import perfbench


def test_physical_scores_are_read_or_refused_by_line(tmp_path):
    scores = tmp_path / "scores.tsv"
    scores.write_bytes(b"\xef\xbb\xbfbenchmark\tscore\r\nbm_a\t2.5\r\n\r\nbm_b 40\r\n")
    assert perfbench.read_scores(scores) == {"bm_a": 2.5, "bm_b": 40}
    scores.write_text("bm_a\t2.5\nbm_b\t0\n")
    with pytest.raises(InstallError, match="line 2"):
        perfbench.read_scores(scores)
