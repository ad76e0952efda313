"""What a person does on the page, and sees there."""

from playwright.sync_api import expect


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def verdict(page):
    return expect(page.locator(".verdict"))


def advice(page):
    return expect(page.locator(".advice"))


def discs(page):
    return expect(page.locator(".disc"))


def drop(page, moves, how="click"):
    for digit in moves:
        page.locator(".stage.open:not(.falling)").wait_for()
        before = page.locator(".disc").count()
        if how == "key":
            page.keyboard.press(digit)
        else:
            getattr(page.locator(".column").nth(int(digit) - 1), how)()
        page.locator(".disc").nth(before).wait_for()


def visit(page, path):
    """As a link does, which is quicker than a load."""
    page.evaluate("path => import('/static/place.js').then(({ go }) => go(path))", path)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= visualViewport.width")


def alert(page):
    return expect(page.get_by_role("alert"))


def seat(page, label):
    return page.get_by_role("group", name="Play here as").get_by_label(label, exact=True)


def game_on(page):
    return "/game/" + page.url.partition("/play/")[2].partition("?")[0]


def address_of(api, game, seat="both"):
    """An invitation, or without a seat the game's plain address."""
    return api.address + game.replace("/game/", "/play/") + (f"?seat={seat}" if seat else "")


def you(page):
    return expect(page.locator(".you"))


def question(page):
    return page.get_by_role("group", name="Whom do you play here?")


def invitation(page, label):
    button(page, "Invite").click()
    page.get_by_role("dialog").get_by_label(label).check()
    address = page.get_by_role("textbox").input_value()
    button(page, "Done").click()
    return address


def resize(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
