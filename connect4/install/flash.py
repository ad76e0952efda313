"""`make flash`: put the game on a board in any state, and keep the owner's files."""

import argparse

from connect4.install import drive, manifest, owners, ports, program, remote, safe, target
from connect4.install.boards import dotted, newer_than_tested
from connect4.install.errors import InstallError, exit_code
from connect4.install.image import Image
from connect4.install.remote import BLOCK_BYTES, Remote
from connect4.install.safe import Job


def tell_of_missing(books: list[str]) -> None:
    for book in books:
        print(
            f"There is no room for {book}, an opening book. Without it the computer and the hints "
            "only take longer. The game packs older saved games tighter when it starts: once it "
            "shows the menu, run `make flash` or `connect4 flash` again to add the book."
        )


def _linked(stock: Image, family: int, options: argparse.Namespace) -> Image:
    target.check_chip(stock, family)
    print(f"Linking the game into MicroPython {dotted(stock.version)} for the {stock.model.name}")
    if warning := newer_than_tested(stock.version):
        print(warning)
    return program.linked(stock, options.rotary)


def _outgoing(board: Remote, files: dict[str, bytes]) -> list[str]:
    """The program's files that are not among `files` as they are, with the list of sums first."""
    staying = {*owners.start_scripts(board), *(files.keys() - board.differing(files))}
    outgoing = [path for path in board.files if manifest.is_program(path) and path not in staying]
    return sorted(outgoing, key=lambda path: (path == program.SUMS, path), reverse=True)


def _require_room(board: Remote, game: Image, files: dict[str, bytes], moves: bool) -> None:
    needed = {path: data for path, data in files.items() if not manifest.is_book(path)}
    lost_blocks = board.blocks()[0] - game.model.files_kib * 1024 // BLOCK_BYTES if moves else 0
    board.require_room(board.differing(needed), _outgoing(board, needed), lost_blocks)
    board.require_way(files)


def _begin(board: Remote, game: Image, files: dict[str, bytes], has_image: bool) -> Job:
    """Refuse what cannot be finished. Then keep all that the install could destroy."""
    board.scan()
    kib = board.blocks()[0] * BLOCK_BYTES // 1024
    moves = not has_image and (board.is_fat or kib != game.model.files_kib)
    _require_room(board, game, files, moves)
    job = Job(board.id, game.model.name, game.model.files_kib, moves, sorted(board.folders))
    job.has_remains = moves and board.has_littlefs_at(game.model.files_at)
    safe.copy_edits(board)
    job.backups = safe.back_up(board.id, owners.read(board))
    earlier = safe.unfinished(board.id)
    if earlier and (earlier.moves or not job.backups):
        if earlier.has_remains and kib == earlier.files_kib and not board.is_fat:
            print("The board started on the remains of an older filesystem. They are erased, so")
            print("a game that was played since the install was cut is only in that backup.")
            job.backups, job.folders = [], []
            job.has_remains |= not moves
        job.backups += earlier.backups
        job.folders += earlier.folders
        job.moves = True
        job.read_backups()
    job.save()
    return job


def _put_files_back(board: Remote, job: Job) -> None:
    if job.has_remains:
        board.format()
        job.has_remains = False
    job.in_boot_rom = False
    job.save()
    board.scan()
    if job.moves or not owners.paths(board):
        for backup, files in job.read_backups().items():
            print(f"Putting the board's files back from {backup}", flush=True)
            owners.fill_in(board, files)
            if board.differing(files):
                print(
                    "The board has newer games or files, which stay. To have the older ones "
                    f'instead: make restore FILE="{backup}"'
                )
        board.make_folders(owners.folders(job.folders))
    job.end()


def _install_files(board: Remote, files: dict[str, bytes]) -> None:
    """Make the board's program files equal `files`, as far as the books have room."""
    for path, kept in owners.start_scripts(board).items():
        board.rename({path: kept})
        print(f"The board had another {path[1:]}, which is kept there as {kept[1:]}")
    changed = board.differing(files)
    if program.SUMS in files and (changed or _outgoing(board, files)):
        changed[program.SUMS] = files[program.SUMS]  # it vouches for the others, so it comes last
    outgoing = _outgoing(board, {path: files[path] for path in files.keys() - changed})
    no_room = board.books_that_must_go(changed, outgoing)
    for path in dict.fromkeys([*outgoing, *no_room]):
        if path in board.files:
            board.remove(path)
    for path in [path for path in changed if path not in no_room]:
        print(f"Copying {path}", flush=True)
        board.write(path, files[path])
    board.remove_empty_folders(lambda folder: folder.startswith("/firmware/"))
    tell_of_missing(no_room)


def _finish(board: Remote, job: Job, files: dict[str, bytes]) -> None:
    _put_files_back(board, job)
    _install_files(board, files)
    screen, said = board.start_game()
    if screen != "menu":
        raise InstallError(
            f"The game is installed, but does not show its menu. The board said:\n{said}\n"
            "`make doctor` or `connect4 doctor` looks for the cause."
        )
    print("Installed. The board shows the menu.")


def _write(game: Image, onto: drive.Drive, port: str | None) -> str:
    """Returns the port on which the board comes back."""
    others = ports.present()
    print(f"Copying the image to {onto.folder}", flush=True)
    onto.copy(game.to_uf2())
    return ports.wait(port, others)


def _require_image(board: Remote, game: Image) -> None:
    if not board.holds(game.flash):
        raise InstallError("The image was damaged on its way to the board. Run this again.")


def _in_boot_rom(options: argparse.Namespace) -> drive.Drive | None:
    """The board's drive, unless the board has a port."""
    has_port = ports.exists(options.port) if options.port else ports.picos()
    has_drive = drive.mounted(options.drive) if options.drive else drive.is_plugged_in()
    if not has_port:
        return drive.wait(options.drive) if has_drive or options.drive else None
    if options.port or not has_drive:
        return None
    if options.drive:
        return drive.wait(options.drive)
    raise InstallError(
        "Found a board that runs MicroPython and one in BOOTSEL. Unplug one, or name one: "
        "PORT= or DRIVE= with make, else --port or --drive."
    )


def flash(options: argparse.Namespace) -> None:
    files = program.data_files() | (program.editable_files() if options.editable else {})
    stock, game, port = target.named(options), None, options.port
    if waiting := _in_boot_rom(options):
        stock = stock or target.asked(waiting.family, safe.models_in_boot_rom())
        game = _linked(stock, waiting.family, options)
        port = _write(game, waiting, port)
    other_drives = drive.mounted(options.drive)
    with remote.connect(port) as board:
        print(f"Found MicroPython {dotted(board.version)} for the {board.machine}", flush=True)
        if game:
            _require_image(board, game)
        game = game or _linked(stock or target.like_running(board.machine), board.family, options)
        has_image = bool(waiting) or board.holds(game.flash)
        job = _begin(board, game, files, has_image)
        if has_image:
            return _finish(board, job, files)
        job.in_boot_rom = True
        job.save()
        board.enter_boot_rom()
    port = _write(game, drive.wait(options.drive, other_drives), port)
    with remote.connect(port) as board:
        if board.id != job.board_id:
            raise InstallError(
                f"{port} is another board than before, so it gets none of the first one's files. "
                "Plug in only the first, and run the same command to finish."
            )
        _require_image(board, game)
        _finish(board, job, files)


def main(options: argparse.Namespace) -> int:
    return exit_code(lambda: flash(options))
