"""`make flash`: put the game on a board in any state, and keep the owner's files."""

import argparse
import contextlib

from mpremote.transport import TransportExecError

from connect4.install import drive, manifest, owners, ports, program, remote, safe, target
from connect4.install.boards import dotted
from connect4.install.errors import InstallError, command
from connect4.install.image import Image
from connect4.install.remote import BLOCK_BYTES, Remote
from connect4.install.safe import Job

_DAMAGED = "The image was damaged on its way to the board. Run this again."


def _linked(stock: Image, options: argparse.Namespace) -> Image:
    print(f"Linking the game into MicroPython {dotted(stock.version)} for the {stock.model.name}")
    return program.linked(stock, options.rotary)


def _outgoing(board: Remote, files: dict[str, bytes]) -> list[str]:
    """The program's files that are not among `files` as they are."""
    staying = {*owners.start_scripts(board), *(files.keys() - board.differing(files))}
    return [path for path in board.files if manifest.is_program(path) and path not in staying]


def _clear_remains(board: Remote, job: Job) -> None:
    """MicroPython may have taken what is left of an older filesystem for its own."""
    print("Erasing the remains of an older filesystem. Games on them do not come back.")
    with contextlib.suppress(TransportExecError):  # they may be past reading
        board.scan()
        safe.back_up(board.id, owners.read(board), "remains")
    board.format()
    job.has_remains = False
    job.save()


def _begin(board: Remote, game: Image, files: dict[str, bytes], has_image: bool) -> Job:
    """Refuse what cannot be finished. Then keep all that the install could destroy."""
    earlier = safe.unfinished(board.id)
    if earlier and earlier.has_remains and board.blocks == earlier.blocks and not board.is_fat:
        _clear_remains(board, earlier)
    board.scan()
    blocks = game.model.files_kib * 1024 // BLOCK_BYTES
    moves = not has_image and (board.is_fat or board.blocks != blocks)
    needed = {path: data for path, data in files.items() if path != manifest.BOOK}
    lost = board.blocks - blocks if moves else 0
    board.require_room(board.differing(needed), _outgoing(board, needed), lost)
    board.require_way(files)

    safe.copy_edits(board)
    backups = safe.back_up(board.id, owners.read(board))
    job = Job(board.id, game.model.name, blocks, moves, sorted(board.folders), backups)
    job.has_remains = moves and board.has_littlefs_at(game.model.files_at)
    job.in_boot_rom = not has_image
    if earlier and (earlier.moves or not backups):
        job.backups += earlier.backups
        job.folders += earlier.folders
        job.moves = True
        job.read_backups()
    job.save()
    return job


def _put_files_back(board: Remote, job: Job) -> None:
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
    """Make the board's program files equal `files`, as far as the book has room."""
    for path, kept in owners.start_scripts(board).items():
        board.rename({path: kept})
        print(f"The board had another {path[1:]}, which is kept there as {kept[1:]}")
    # The sums vouch for the source, so they go first and come last.
    board.remove(program.SUMS, *_outgoing(board, files))
    owners.put(board, files)
    board.remove_empty_folders(lambda folder: folder.startswith("/firmware/"))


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


@command
def main(options: argparse.Namespace) -> None:
    files = program.data_files() | (program.editable_files() if options.editable else {})
    stock, port = target.named(options), options.port
    game = stock and _linked(stock, options)
    if waiting := _in_boot_rom(options):
        game = game or _linked(target.asked(waiting.family, safe.models_in_boot_rom()), options)
        target.check_chip(game, waiting.family)
        port = _write(game, waiting, port)
    other_drives = drive.mounted(options.drive)
    with remote.connect(port) as board:
        print(f"Found MicroPython {dotted(board.version)} for the {board.machine}", flush=True)
        game = game or _linked(target.like_running(board.machine), options)
        target.check_chip(game, board.family)
        has_image = board.holds(game.flash)
        if waiting and not has_image:
            raise InstallError(_DAMAGED)
        job = _begin(board, game, files, has_image)
        if has_image:
            return _finish(board, job, files)
        board.enter_boot_rom()
    port = _write(game, drive.wait(options.drive, other_drives), port)
    with remote.connect(port) as board:
        if board.id != job.board_id:
            raise InstallError(
                f"{port} is another board than before, so it gets none of the first one's files. "
                "Plug in only the first, and run the same command to finish."
            )
        if not board.holds(game.flash):
            raise InstallError(_DAMAGED)
        job.in_boot_rom = False
        job.save()
        if job.has_remains:
            _clear_remains(board, job)
        board.scan()
        _finish(board, job, files)
