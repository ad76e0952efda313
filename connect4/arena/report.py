"""`--report DIR`: the table for a spreadsheet, and a page to hand to each bot's author."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from connect4.arena import pages, results
from connect4.arena.pages import Standing
from connect4.notation.spreadsheet import as_text

_TABLE = "results.csv"
_LONGEST_STEM = 60


def prepare(folder: Path) -> None:
    """Raises OSError now, rather than after the games, if the report cannot be written."""
    folder.mkdir(parents=True, exist_ok=True)
    table = folder / _TABLE
    is_new = not table.exists()
    table.open("a").close()
    if is_new:
        table.unlink()


def write(folder: Path, standings: Sequence[Standing]) -> None:
    """The best comes first."""
    scores = [results.summary(standing.record)["score"] for standing in standings]
    rows = []
    for standing, score in zip(standings, scores, strict=True):
        rank, page = 1 + scores.index(score), _page_name(standing)
        (folder / page).write_text(pages.page(standing, rank, len(standings)), "utf-8")
        rows.append(_row(standing, rank, page))
    # Excel takes a file for UTF-8 only if it has the mark.
    with open(folder / _TABLE, "w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), quoting=csv.QUOTE_NONNUMERIC)
        writer.writeheader()
        writer.writerows(rows)


def _page_name(standing: Standing) -> str:
    """Safe on any file system. Its place on the command line keeps namesakes apart."""
    stem = "-".join(re.findall(r"\w+", standing.name.removesuffix(".py")))
    return f"{standing.place + 1:02}-{stem[-_LONGEST_STEM:]}.html"


def _row(standing: Standing, rank: int, page: str) -> dict[str, str | int]:
    """Only whole numbers, since the decimal sign differs between countries."""
    found, grade = results.summary(standing.record), standing.grade
    low, high = found.pop("interval")
    shares = {"score": found.pop("score"), "low": low, "high": high}
    return {
        "player": as_text(standing.name),
        "rank": rank,
        **{f"{key}_percent": round(100 * share) for key, share in shares.items()},
        **found,
        "moves": grade["moves"],
        "moves_unknown": grade["unknown"],
        "moves_when_lost": grade["lost"],
        "mistakes": grade["mistakes"],
        "page": page,
    }
