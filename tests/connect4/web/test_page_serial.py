"""`--serial` as two people meet it. slow.py does the same with the emulated Pico."""

from playwright.sync_api import expect

from tests.connect4.web.hands import alert, button, discs, drop, invitation, verdict, you


def test_the_cable_is_pulled_in_a_game(pico, launch, tab):
    pico.plug_in()
    play_through_a_pulled_cable(pico, launch, tab)


def play_through_a_pulled_cable(pico, launch, tab):
    server, api = launch("--serial", pico.port)
    yellow = tab(server.address)
    yellow.get_by_label("Friend").check()
    button(yellow, "Start").click()
    you(yellow).to_have_text("You play both sides")
    red = tab(invitation(yellow, "Red"), "phone")
    for page, column in [(yellow, "1"), (red, "2")] * 2:
        drop(page, column)
    discs(yellow).to_have_count(4)

    pico.unplug()
    for page in (yellow, red):
        expect(page.locator("#away")).not_to_be_empty()
    yellow.keyboard.press("7")
    alert(yellow).not_to_be_empty()
    red.reload()

    pico.plug_in()
    expect(yellow.locator("#away")).to_be_empty()
    you(red).to_have_text("You play red")
    for page, column in [(yellow, "1"), (red, "2"), (yellow, "1")]:
        drop(page, column)
    verdict(red).to_have_text("Yellow wins!")
    assert api.read("/history/1")["moveString"] == "1212121"
