from tools.bench.report import Figure, report


def test_a_missed_target_fails_the_benchmark(capsys):
    assert report([Figure("speed", "1"), Figure("size", "2", "under 3", True)]) == 0
    assert report([Figure("size", "4", "under 3", False)]) == 1
    assert "under 3: MISSED" in capsys.readouterr().out
