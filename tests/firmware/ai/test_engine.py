import weakref

import pytest

from connect4.engine.search import finish
from host_sim import paths
from host_sim.runtime import load_pure
from tests.positions import game, move, quiet_position, result, solve
from tools.native.engines import native_engine
from tools.native.games import Grid

Engine = load_pure("firmware.ai.engine").Engine
STEP_NODES = load_pure("firmware.ai.engine").STEP_NODES


def test_a_step_is_a_slice_and_nodes_keep_count(engine):
    engine.start_move(b"", 7, 6, "hard", 1)
    counts = [engine.nodes]
    while not engine.step():
        counts.append(engine.nodes)
    assert counts[0] == 0 and engine.nodes > 10 * STEP_NODES
    assert all(0 <= b - a <= STEP_NODES + 1 for a, b in zip(counts, counts[1:], strict=False))
    done = result(engine)
    assert engine.step() and result(engine) == done


@pytest.mark.parametrize("nodes", [1, 61, 10**6])
def test_the_size_of_the_steps_changes_no_answer(fast, nodes):
    for seed in range(12):
        grid = quiet_position(seed, 10 + seed)
        move(fast, grid, "hard", seed)
        usual = result(fast)
        fast.start_move(grid.moves, 7, 6, "hard", seed)
        while not fast.step(nodes):
            pass
        assert result(fast) == usual


def test_earlier_and_abandoned_jobs_change_nothing():
    engine = Engine(str(paths.BOOK))
    grid = quiet_position(0, 23)
    move(engine, grid, "perfect", 1)
    first = result(engine)
    assert engine.nodes > 100
    for steps in range(8):
        engine.start_hint(game("44") if steps % 2 else grid.moves, 7, 6)
        for _ in range(steps // 2):
            engine.step()
        move(engine, grid, "perfect", 1)
        assert result(engine) == first
    assert move(engine, Grid(7, 6), "perfect") == 3 and engine.book_fault is None


def start_watched_plan(engine):
    """Returns a weak reference to the plan's one phase, which asks a long question."""
    search = engine.work.search

    def phase():
        search.rank_cells(0, 0)
        search.load(bytearray(), 0)
        yield search.ask(128, 129, 42, search.safe, 3 * STEP_NODES)

    plan = (phase(),)
    engine.start(b"", 7, 6, 0, plan)
    return weakref.ref(plan[0])


def test_a_finished_job_lets_go_of_its_plan(engine):
    phase = start_watched_plan(engine)
    assert not engine.step() and phase()
    finish(engine)
    assert phase() is None


def test_a_stopped_job_lets_go_of_its_plan_and_searches_no_more(engine):
    phase = start_watched_plan(engine)
    assert not engine.step()
    nodes = engine.nodes
    engine.stop()
    assert phase() is None
    assert engine.step() and engine.nodes == nodes


@pytest.mark.parametrize("left_out", ["rank_cells", "load"])
def test_a_plan_that_leaves_out_a_call_is_refused_even_after_another_job(engine, left_out):
    search = engine.work.search

    def phase():
        if left_out != "rank_cells":
            search.rank_cells(0, 0)
        if left_out != "load":
            search.load(bytearray(), 0)
        yield search.ask(128, 129, 2, 0b1000, 100)

    move(engine, Grid(7, 6), "easy")
    engine.start(b"", 7, 6, 0, (phase(),))
    with pytest.raises(RuntimeError, match=f"^{left_out} must come before"):
        engine.step()


def test_the_moves_are_copied_at_the_start(engine):
    moves = bytearray(game("121212"))
    engine.start_move(moves, 7, 6, "easy", 1)
    moves[:] = game("232323")
    assert finish(engine).column == 0


@pytest.mark.parametrize("max_nodes", [0, 1, 199, 500])
def test_solving_stops_at_its_limit(engine, max_nodes):
    assert solve(engine, Grid(7, 6), max_nodes) is None
    assert (engine.source, engine.nodes) == ("unproven", max_nodes)


@pytest.mark.parametrize(
    ("moves", "cols", "rows", "level", "cause"),
    [
        (b"", 7, 6, "genius", "no level 'genius'"),
        (b"", 8, 6, "easy", "8x6"),
        (b"", 7, 3, "easy", "7x3"),
        (b"\5", 5, 4, "easy", "column 5"),
        (b"\0" * 5, 4, 4, "easy", "column 0"),
        (bytes(range(4)) * 4, 4, 4, "easy", "full"),
    ],
)
def test_a_bad_job_is_refused(engine, moves, cols, rows, level, cause):
    with pytest.raises(ValueError, match=cause):
        engine.start_move(moves, cols, rows, level, 0)


@pytest.mark.parametrize("table_bytes", [0, 2048, 5000, -4096])
def test_a_table_of_a_wrong_size_is_refused(table_bytes):
    with pytest.raises(ValueError, match="power of two"):
        Engine(str(paths.BOOK), table_bytes)


def test_a_smaller_table_costs_nodes_and_changes_no_result():
    outcomes, nodes = [], []
    for table_bytes in (4096, 16384, 32768, 1 << 20):
        engine = native_engine(table_bytes=table_bytes)
        found = [(solve(engine, quiet_position(seed, 15)), engine.nodes) for seed in range(60)]
        outcomes.append([outcome for outcome, _ in found])
        nodes.append(sum(count for _, count in found))
    assert outcomes == outcomes[:1] * 4
    assert nodes == sorted(set(nodes), reverse=True)
