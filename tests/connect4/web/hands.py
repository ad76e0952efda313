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
    return "/game/" + page.url.partition("/play/")[2]


def address_of(api, game):
    return api.address + game.replace("/game/", "/play/")
