import hashlib
import struct
import urllib.request

import pytest
import truststore

from connect4.install import downloads, filesystem, program, rotary, uf2
from connect4.install.boards import MODELS, RP2040, SHA256
from connect4.install.errors import InstallError

# The UF2 family, and where the filesystem starts and its KiB, as MicroPython builds each board.
BOARDS = {
    "pico": (0xE48BFF56, 0x100A0000, 1408),
    "pico-w": (0xE48BFF56, 0x1012C000, 848),
    "pico2": (0xE48BFF59, 0x10100000, 3072),
    "pico2-w": (0xE48BFF59, 0x10180000, 2560),
}


def block(address, number, total, family, payload):
    head = struct.pack("<8I", 0x0A324655, 0x9E5D5157, 0x2000, address, 256, number, total, family)
    return head + payload.ljust(476, b"\0") + struct.pack("<I", 0x0AB16F30)


ERRATUM_BLOCK = block(0x10FFFF00, 0, 2, 0xE48BFF57, b"\xef" * 256)


def code_for(board, version="1.28.0", files_at=None):
    _, start, kib = BOARDS[board]
    banner = f"MicroPython v{version} on 2026-04-06; {MODELS[board].banner} with RP2xxx".encode()
    return (banner + struct.pack("<2I", files_at or start, kib * 1024)).ljust(19 * 256, b"\x5a")


def stock_image(board, family=None, **build):
    """Has the shape of MicroPython's UF2, which ends in the middle of a sector."""
    code, family = code_for(board, **build), family or BOARDS[board][0]
    pages = [code[at : at + 256] for at in range(0, len(code), 256)]
    blocks = [block(0x10000000 + 256 * n, n, len(pages), family, p) for n, p in enumerate(pages)]
    return (b"" if family == RP2040 else ERRATUM_BLOCK) + b"".join(blocks)


def drag_onto(board, data):
    """The flash of a used board after the boot ROM has taken the file."""
    family, start, kib = BOARDS[board]
    if family != RP2040:
        assert data.startswith(ERRATUM_BLOCK)
        data = data[512:]
    flash = bytearray(b"\x33" * (start - 0x10000000 + kib * 1024))
    for index in range(len(data) // 512):
        (address,) = struct.unpack_from("<I", data, index * 512 + 12)
        payload = data[index * 512 + 32 : index * 512 + 288]
        assert data.startswith(
            block(address, index, len(data) // 512, family, payload), index * 512
        )
        assert address // 256 % 16 == index % 16, "erratum RP2040-E14 asks for whole sectors"
        flash[address - 0x10000000 : address - 0x10000000 + 256] = payload
    assert len(data) // 512 % 16 == 0
    return bytes(flash)


@pytest.fixture
def make_uf2(site, monkeypatch, rotary_folder):
    pytest.importorskip("littlefs")
    monkeypatch.setattr(uf2, "SOURCE", site.url)
    for name, model in MODELS.items():
        site.pages["/" + model.image_name] = stock_image(name)
        if name in SHA256:
            monkeypatch.setitem(SHA256, name, hashlib.sha256(stock_image(name)).hexdigest())
    return lambda *options: uf2.main(["--rotary", str(rotary_folder), *map(str, options)])


@pytest.mark.parametrize("board", BOARDS)
def test_an_image_holds_micropython_and_the_game(make_uf2, board, tmp_path, rotary_folder):
    assert make_uf2("--board", board) == 0
    flash = drag_onto(board, (tmp_path / "dist" / f"connect4-{board}.uf2").read_bytes())
    volume = flash[BOARDS[board][1] - 0x10000000 :]
    assert flash.startswith(code_for(board))
    assert filesystem.unpack(volume) == program.build(rotary_folder)
    assert b"\x33" * 256 not in volume


def test_all_four_are_built_and_downloaded_only_once(make_uf2, site, tmp_path):
    assert make_uf2() == make_uf2("--board", "pico") == 0
    assert len(site.asked) == len(list((tmp_path / "dist").iterdir())) == 4


@pytest.mark.parametrize(
    ("board", "served", "message"),
    [
        ("pico", stock_image("pico").replace(b"\x5a\x5a", b"\x5a\x5b", 1), "SHA-256 is not"),
        ("pico2", stock_image("pico2").replace(b"\x5a\x5a", b"\x5a\x5b", 1), "SHA-256 is not"),
        ("pico2", stock_image("pico2-w"), "for RPI_PICO2_W"),
        ("pico2", stock_image("pico2", version="1.27.0"), "it is MicroPython 1.27.0"),
        ("pico2", b"<html>Sign in to this network</html>", "not a UF2"),
    ],
    ids=["altered", "altered-2", "board", "version", "page"],
)
def test_a_wrong_download_is_refused(make_uf2, site, tmp_path, capsys, board, served, message):
    site.pages["/" + MODELS[board].image_name] = served
    assert make_uf2("--board", board) == 1
    complaint = capsys.readouterr().err
    assert message in complaint and "IMAGE=FILE" in complaint
    assert not (tmp_path / "dist").exists() and not (tmp_path / "cache").exists()


def test_an_image_by_path_needs_no_download(make_uf2, site, tmp_path):
    (tmp_path / "mine.uf2").write_bytes(stock_image("pico-w", version="1.25.0"))
    assert make_uf2("--image", "mine.uf2") == 0
    assert [file.name for file in (tmp_path / "dist").iterdir()] == ["connect4-pico-w.uf2"]
    assert not site.asked


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (stock_image("pico")[:-512], "incomplete"),
        (stock_image("pico", version="1.24.1"), "needs 1.25 or later"),
        (stock_image("pico", files_at=0x10080000), "filesystem is not where"),
        (stock_image("pico").replace(b"MicroPython", b"OtherPython"), "not MicroPython"),
        (stock_image("pico2", family=0xE48BFF5A), "ARM build"),
        (stock_image("pico-w"), "is for the pico-w, not the pico"),
    ],
    ids=["short", "old", "layout", "other", "risc-v", "board"],
)
def test_an_unfit_image_is_refused(make_uf2, tmp_path, capsys, given, message):
    (tmp_path / "mine.uf2").write_bytes(given)
    assert make_uf2("--image", "mine.uf2", "--board", "pico") == 1
    assert message in capsys.readouterr().err


def test_the_encoder_library_is_downloaded_and_checked(site, monkeypatch, tmp_path):
    monkeypatch.setattr(rotary, "SOURCE", site.url)
    monkeypatch.setattr(rotary, "SHA256", {"rotary.py": hashlib.sha256(b"pinned").hexdigest()})
    with pytest.raises(InstallError, match="404(?s:.*)ROTARY=DIR"):
        rotary.sources(None)
    site.pages["/rotary.py"] = b"altered"
    with pytest.raises(InstallError, match="SHA-256"):
        rotary.sources(None)
    site.pages["/rotary.py"] = b"pinned"
    assert rotary.sources(None) == {"rotary.py": b"pinned"}
    (tmp_path / "cache" / "rotary.py").write_bytes(b"pin")
    assert rotary.sources(None) == {"rotary.py": b"pinned"}


def test_code_that_the_image_could_not_load_is_refused(make_uf2, monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(program, "mpy_version", lambda: (7, 0))
    assert make_uf2("--board", "pico") == 1
    assert "pip install 'mpy-cross==1.28.*'" in capsys.readouterr().err
    assert not (tmp_path / "dist").exists()


@pytest.mark.parametrize(("mpy", "status"), [(4 << 10 | 3 << 8 | 6, 0), (4 << 10 | 7, 1)])
def test_a_future_image_is_asked_what_it_loads(make_uf2, tmp_path, capsys, mpy, status):
    future = stock_image("pico", version="1.40.0")
    (tmp_path / "mine.uf2").write_bytes(future.replace(b"ZZZZ", struct.pack("<I", mpy << 1 | 1), 1))
    assert make_uf2("--image", "mine.uf2") == status
    assert ("cannot load" if status else "is newer than") in "".join(capsys.readouterr())


def test_downloads_trust_the_systems_certificates(site, monkeypatch):
    site.pages["/file"], contexts, urlopen = b"data", [], urllib.request.urlopen

    def watched(url, timeout, context):
        contexts.append(context)
        return urlopen(url, timeout=timeout, context=context)

    monkeypatch.setattr(urllib.request, "urlopen", watched)
    assert downloads.fetch(site.url + "/file", "file", len, "") == b"data"
    assert isinstance(contexts[0], truststore.SSLContext) and contexts[0].check_hostname
