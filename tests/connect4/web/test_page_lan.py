"""`--lan` as a phone meets it: on a page that is not a secure context."""

import io

import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.connect4.web.hands import button, discs, drop, seat
from tests.connect4.web.rig import LOCAL_NAME, own_address


def scanned(page):
    """What a camera reads from the QR code on the screen."""
    code = page.locator(".qr")
    code.evaluate("image => image.decode()")
    (found,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(code.screenshot())))
    return found.text


def is_secure(page):
    return page.evaluate("isSecureContext || Boolean(navigator.clipboard)")


def test_the_token_an_invitation_copying_and_a_reconnect(launch, tab):
    play_over_the_network(launch, tab, own_address() or LOCAL_NAME)


def play_over_the_network(launch, tab, host):
    server, api = launch("--lan", host=host)
    site, _, token = server.address.partition("/?token=")
    phone = tab(site, "phone")
    expect(phone.locator("body")).to_contain_text("needs its token")

    desktop = tab(server.address)
    assert scanned(desktop) == server.address
    desktop.get_by_label("Friend").check()
    button(desktop, "Start").click()
    drop(desktop, "4")
    assert token not in desktop.url and not is_secure(desktop)
    button(desktop, "Invite").click()
    invitation = scanned(desktop)
    button(desktop, "Copy").click()
    expect(button(desktop, "Copied")).to_be_visible()
    button(desktop, "Done").click()
    button(desktop, "Rename").click()
    field = desktop.get_by_label("Player 1")
    field.evaluate("field => field.onpaste = e => window.pasted = e.clipboardData.getData('text')")
    field.press("ControlOrMeta+v")
    button(desktop, "Cancel").click()
    assert desktop.evaluate("pasted") == invitation == f"{desktop.url}?seat=2&token={token}"

    phone.goto(invitation)
    expect(seat(phone, "Red")).to_be_checked()
    drop(phone, "5", "tap")
    discs(desktop).to_have_count(2)

    server.kill()
    server.wait()
    for page in (desktop, phone):
        expect(page.locator("#away")).to_contain_text("Looking for the server")
    launch("--lan", "--port", api.base_url.port, host=host)
    for page, column in [(desktop, "4"), (phone, "5")]:
        expect(page.locator("#away")).to_be_empty()
        drop(page, column)
    phone.reload()  # now the cookie alone has the token
    discs(phone).to_have_count(4)
    expect(seat(phone, "Red")).to_be_checked()
