import hashlib
import http.server
import struct
import threading
import urllib.request

import pytest
import truststore

from connect4 import cli
from connect4.install import downloads, image, program, rotary, target
from connect4.install.boards import MODELS, SHA256
from connect4.install.errors import InstallError
from tests.connect4.install import made_up
from tests.connect4.install.made_up import BOARDS, FLASH_AT, block
from tests.connect4.install.made_up import uf2 as stock_image


@pytest.fixture(autouse=True)
def _offline(monkeypatch, tmp_path):
    monkeypatch.setattr(downloads, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def site():
    """A web server on this computer. `pages` maps a path to its bytes; `asked` lists requests."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            if self.path not in server.pages:
                return self.send_error(404)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(server.pages[self.path])

        def log_message(self, *_):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.pages, server.asked = {}, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def drag_onto(board, data):
    """The flash of a used board after the boot ROM has taken the file."""
    _, family, start, kib = BOARDS[board]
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
    monkeypatch.setattr(target, "SOURCE", site.url)
    for name, model in MODELS.items():
        site.pages["/" + model.image_name] = stock_image(name)
        if name in SHA256:
            monkeypatch.setitem(SHA256, name, hashlib.sha256(stock_image(name)).hexdigest())
    return lambda *options: cli.main(["uf2", "--rotary", str(rotary_folder), *map(str, options)])


@pytest.mark.parametrize("board", MODELS)
def test_both_files_hold_the_game_and_only_the_new_one_has_files(make_uf2, board, tmp_path):
    assert make_uf2("--board", board) == 0
    files_at = BOARDS[board][2] - FLASH_AT
    update = drag_onto(board, (tmp_path / f"dist/connect4-{board}-update.uf2").read_bytes())
    new = drag_onto(board, (tmp_path / f"dist/connect4-{board}-new.uf2").read_bytes())
    frozen = made_up.Running(update).modules
    assert {"boot.py", "main.py", "./app.py", "rotary.py", "neopixel.py"} <= frozen.keys()
    assert new[:files_at] == update[:files_at]
    assert set(update[files_at:]) == {0x33}
    assert b"\x33" * 256 not in new[files_at:]
    files = image.read(tmp_path / f"dist/connect4-{board}-new.uf2").files()
    assert files == program.data_files() and "/firmware/ai/book.bin" in files


@pytest.mark.parametrize(
    ("given", "name", "files_at"),
    [
        (stock_image("other"), "acme-tiny-4-mb", 0x10100000),
        (stock_image("pico", files_at=0x10080000), "raspberry-pi-pico", 0x10080000),
    ],
    ids=["maker", "build"],
)
def test_another_image_says_where_its_files_are(make_uf2, tmp_path, given, name, files_at):
    (tmp_path / "theirs.uf2").write_bytes(given)
    assert make_uf2("--image", "theirs.uf2") == 0
    new = image.read(tmp_path / f"dist/connect4-{name}-new.uf2")
    assert new.model.files_at == files_at and new.files() == program.data_files()


@pytest.mark.parametrize("kind", ["new", "update"])
def test_its_own_result_is_refused_as_an_image(make_uf2, capsys, kind):
    assert make_uf2("--board", "pico") == 0
    assert make_uf2("--image", f"dist/connect4-pico-{kind}.uf2") == 1
    assert "Name an image of MicroPython alone" in capsys.readouterr().err


def test_all_four_are_built_and_downloaded_only_once(make_uf2, site, tmp_path):
    assert make_uf2() == make_uf2("--board", "pico") == 0
    assert len(site.asked) == 4 and len(list((tmp_path / "dist").iterdir())) == 8


@pytest.mark.parametrize(
    ("board", "served", "message"),
    [
        ("pico", stock_image("pico").replace(b"\x5a\x5a", b"\x5a\x5b", 1), "SHA-256 is not"),
        ("pico2", stock_image("pico2").replace(b"\x5a\x5a", b"\x5a\x5b", 1), "SHA-256 is not"),
        ("pico2", stock_image("pico2-w"), "for RPI_PICO2_W"),
        ("pico2", stock_image("pico2", version=(1, 27, 0)), "it is MicroPython 1.27.0"),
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
    (tmp_path / "mine.uf2").write_bytes(stock_image("pico-w", version=(1, 25, 0)))
    assert make_uf2("--image", "mine.uf2") == 0
    names = sorted(file.name for file in (tmp_path / "dist").iterdir())
    assert names == ["connect4-pico-w-new.uf2", "connect4-pico-w-update.uf2"]
    assert not site.asked


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (stock_image("pico")[:-512], "incomplete"),
        (stock_image("pico", version=(1, 24, 1)), "needs MicroPython 1.25 or later"),
        (stock_image("pico", files_at=0x10F80000), "filesystem lies outside"),
        (stock_image("pico", files_at=0x10010000), "is for the raspberry-pi-pico"),
        (stock_image("pico").replace(b"MicroPython", b"OtherPython"), "not MicroPython"),
        (stock_image("pico2", family=0xE48BFF5A), "ARM build"),
        (stock_image("pico-w"), "is for the pico-w, not the pico"),
    ],
    ids=["short", "old", "layout", "build", "other", "risc-v", "board"],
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


@pytest.mark.parametrize(("mpy", "status"), [(4 << 10 | 3 << 8 | 6, 0), (4 << 10 | 7, 1)])
def test_a_future_image_is_asked_what_it_runs(make_uf2, tmp_path, capsys, mpy, status):
    (tmp_path / "mine.uf2").write_bytes(stock_image("pico", version=(1, 40, 0), mpy=mpy))
    assert make_uf2("--image", "mine.uf2") == status
    assert ("runs .mpy 7.0" if status else "is newer than") in "".join(capsys.readouterr())
    assert (tmp_path / "dist").exists() == (status == 0)


def test_downloads_trust_the_systems_certificates(site, monkeypatch):
    site.pages["/file"], contexts, urlopen = b"data", [], urllib.request.urlopen

    def watched(url, timeout, context):
        contexts.append(context)
        return urlopen(url, timeout=timeout, context=context)

    monkeypatch.setattr(urllib.request, "urlopen", watched)
    assert downloads.fetch(site.url + "/file", "file", len, "") == b"data"
    assert isinstance(contexts[0], truststore.SSLContext) and contexts[0].check_hostname
