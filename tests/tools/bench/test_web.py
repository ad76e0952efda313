from tools.bench import web


def test_the_benchmark_counts_every_delivery_and_every_line():
    delays, lines = web.measure(web.Load("quick", spectators=3, see_all=True, pause_s=0), moves=1)
    assert len(delays) == 3 * 32
    # Starting and moving are each a request, a notification and an answer.
    assert lines == 32 * 2 * 3
