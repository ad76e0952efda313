"""A backup as a zip file. All that a board could not take is refused here, before it is touched."""

import contextlib
import os
import posixpath
import re
import unicodedata
import zipfile
import zlib
from pathlib import Path

from connect4.install import manifest
from connect4.install.errors import InstallError

_LABEL = b"connect4 backup "  # the zip file's comment, and then the version
_VERSION = b"1"
_MAX_KIB = 16 * 1024  # the largest flash that either chip can have as one part
_MAX_FILES = 5000
_MAX_NAME_BYTES = 255  # littlefs's, for each part of a path
_ENCRYPTED, _NAME_IS_UTF8 = 1, 0x800  # flags of a zip file's entry

# What desktops add to a folder or a zip file.
_LITTER = re.compile(r"(^|/)(__MACOSX/|\._[^/]*$|\.DS_Store$|Thumbs\.db$|desktop\.ini$)")
# By these a backup is known that was unpacked and zipped again, and so has lost its label.
_TELLTALE = re.compile(
    manifest.RECORDS.pattern + r"|/(settings\.json|crash\.txt|\w+\.kept\d+\.m?py)$"
)


def write(file: Path, files: dict[str, bytes]) -> None:
    """A new file, which is read back: the board's copy may be the next thing to go."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as out:
            with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.comment = _LABEL + _VERSION
                for path, data in files.items():
                    archive.writestr(path[1:], data)
            out.flush()
            os.fsync(out.fileno())
    except OSError as error:
        raise InstallError(f"Cannot write {file}: {error.strerror}. Name another file.") from None
    if read(file) != files:
        raise InstallError(f"{file} does not read back as it was written. Nothing was changed.")


def read(file: Path) -> dict[str, bytes]:
    """Its files, by their path on the board."""
    try:
        with zipfile.ZipFile(file) as archive:
            entries = _entries(archive)
            _check_entries([entry for _, entry in entries])
            _check_paths([path for path, _ in entries])
            files = {}
            for path, entry in entries:
                with archive.open(entry) as data:  # no more is unpacked than it declares
                    files[path] = data.read(entry.file_size + 1)
            return files
    except InstallError as error:
        raise InstallError(f"{file} {error}.") from None
    except OSError as error:
        raise InstallError(f"Cannot read {file}: {error.strerror}.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise InstallError(f"{file} is damaged or is not a backup: {error}") from None


def _entries(archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    if archive.comment == _LABEL + _VERSION:
        return [("/" + i.filename, i) for i in archive.infolist() if not i.filename.endswith("/")]
    if archive.comment.startswith(_LABEL):
        raise InstallError("was not made by this version's backup command")
    entries = [(_zipped_again(entry), entry) for entry in archive.infolist()]
    entries = [(p, entry) for p, entry in entries if not (p.endswith("/") or _LITTER.search(p))]
    while not any(_TELLTALE.match(path) for path, _ in entries):
        folders = {path[: path.find("/", 1) + 1] for path, _ in entries}
        if len(folders) != 1 or folders == {""}:
            raise InstallError("was not made by the backup command: it has no games or settings")
        entries = [(path[path.find("/", 1) :], entry) for path, entry in entries]
    return entries


def _zipped_again(entry: zipfile.ZipInfo) -> str:
    """The path, however a desktop's zip program has written it."""
    name = entry.filename
    if not entry.flag_bits & _NAME_IS_UTF8:
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return "/" + unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./")


def _check_entries(entries: list[zipfile.ZipInfo]) -> None:
    if any(entry.flag_bits & _ENCRYPTED for entry in entries):
        raise InstallError("is encrypted. Unpack it, and zip it again without a password")
    if {entry.compress_type for entry in entries} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise InstallError("is compressed in an unusual way. Unpack it, and zip it with Deflate")
    kib = sum(entry.file_size for entry in entries) // 1024
    if kib > _MAX_KIB or len(entries) > _MAX_FILES:
        raise InstallError(
            f"unpacks to {kib} KiB in {len(entries)} files, which is more than any Pico holds"
        )


def _check_paths(paths: list[str]) -> None:
    seen = set()
    for path in paths:
        parts = path[1:].split("/")
        if manifest.is_program(path) or {"", ".", ".."} & set(parts):
            raise InstallError(f"holds {path[1:]!r}, which does not belong in a backup")
        if max(len(part.encode()) for part in parts) > _MAX_NAME_BYTES or len(path) > 1000:
            raise InstallError(f"holds a name that is too long for a Pico: {path[1:40]!r}...")
        if path in seen:
            raise InstallError(f"holds {path[1:]!r} twice")
        seen.add(path)
    for path in paths:
        while (path := posixpath.dirname(path)) != "/":
            if path in seen or manifest.is_program(path):
                raise InstallError(f"needs {path[1:]!r} both as a file and as a folder")
