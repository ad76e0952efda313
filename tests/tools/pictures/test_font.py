from fontTools.ttLib import TTFont

from host_sim.paths import ROOT
from tools.pictures import font


def shapes(path):
    read = TTFont(path)
    names, outlines = read.getBestCmap(), read["glyf"]
    return {
        chr(code): (list(outlines[name].getCoordinates(outlines)[0]), read["hmtx"][name])
        for code, name in names.items()
    }


def test_the_page_s_font_is_built_from_today_s_drawings(tmp_path):
    font.save(tmp_path / "pixel.ttf")
    built = shapes(tmp_path / "pixel.ttf")
    assert built == shapes(ROOT / "connect4" / "web" / "static" / "pixel.ttf")
    assert set(built) == set(map(chr, range(32, 127)))
