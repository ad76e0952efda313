"""A slip of the hand plays no move, and the keys always play."""

from playwright.sync_api import expect

from tests.connect4.web.hands import address_of, alert, button, discs, drop, game_on, seat, verdict
from tests.connect4.web.rig import eventually
from tests.player import YELLOW_WINS

# Discs hang in the air until `release()`. `heard` has the next move's number from each message.
HELD_FALLS = """
    let held = [];
    window.release = () => (held.forEach((one) => one.play()), (held = null));
    const animate = Element.prototype.animate;
    Element.prototype.animate = function (...given) {
      const animation = animate.apply(this, given);
      if (held?.push(animation)) animation.pause();
      return animation;
    };
    window.heard = [];
    window.WebSocket = class extends WebSocket {
      constructor(address) {
        super(address);
        const hear = ({ data }) => heard.push(JSON.parse(data).game?.moveNumber);
        this.addEventListener("message", hear);
      }
    };
"""


def slow_double_click(page, target, between):
    """The second click comes after the first has had its effect."""
    target.hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        between()


def test_a_double_click_or_a_held_key_drops_one_disc(api, tab):
    game = api.start()
    page = tab(address_of(api, game))
    slow_double_click(page, page.locator(".column").first, lambda: discs(page).to_have_count(1))
    for count, key in enumerate(["2", "Enter", "Space"], 2):
        for _ in range(3):
            page.keyboard.down(key)
            discs(page).to_have_count(count)
        page.keyboard.up(key)
    drop(page, "7", "key")
    assert api.read(game)["moves"] == [0, 1, 1, 1, 6]


def test_a_double_click_on_play_again_makes_one_game(api, tab):
    game = api.start()
    api.play(game, YELLOW_WINS)
    page = tab(address_of(api, game))
    button(page, "Play again").dblclick()
    verdict(page).to_have_text("Red to move")
    assert ["/game/" + one["id"] for one in api.read("/game?which=active")["games"]] == [
        game_on(page)
    ]


def test_keys_play_after_a_click_and_a_dialog_and_reach_every_column(api, tab):
    game = api.start(cols=12)
    page = tab(address_of(api, game))
    expect(page.locator(".keys")).to_contain_text("0 for 10, - for 11, = for 12")
    for keys in (["ArrowRight", "Space"], ["Space"], ["0"]):
        seat(page, "Both").click()
        count = page.locator(".disc").count()
        for key in keys:
            page.keyboard.press(key)
        discs(page).to_have_count(count + 1)
    page.keyboard.press("Tab")
    button(page, "Rename").press("Enter")
    page.get_by_label("Player 1").fill("   ")
    page.keyboard.press("Enter")
    expect(page.locator("dialog input:invalid")).to_be_visible()
    page.get_by_label("Player 1").fill("Ada")
    page.keyboard.press("Enter")
    expect(seat(page, "Ada")).to_be_attached()
    expect(button(page, "Rename")).to_be_focused()
    drop(page, "-=", "key")
    assert api.read(game)["moves"] == [6, 6, 9, 10, 11]


def test_keys_work_the_knob_after_a_click_on_an_arrow_or_a_setting(own_api, tab):
    page = tab(own_api.address + "/board")
    button(page, "Turn right").click()
    page.keyboard.press("Space")
    expect(page.get_by_role("link", name="Join this game")).to_be_visible()
    level = page.get_by_label("Computer's level")
    level.dispatch_event("pointerdown")
    level.focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    eventually(lambda: own_api.read("/game/knob")["moves"] == [4])
    expect(level).to_have_value("auto")


def test_a_dialog_left_open_spares_the_knob_s_next_game(pico, cabled, tab):
    def new_game(board):
        board.hold()
        board.turn(-1)
        board.press()
        board.turn(2)
        board.press()

    pico.do(lambda board: (board.turn(1), board.press(), board.play("4")))
    page = tab(cabled.address + "/play/knob")
    button(page, "Red").click()
    pico.do(new_game)
    discs(page).to_have_count(0)
    pico.do(lambda board: (board.hold(), board.turn(-1), board.press()))
    expect(page.get_by_text("was withdrawn")).to_be_visible()
    button(page, "Show the kept game").click()
    expect(seat(page, "Red")).to_be_checked()

    button(page, "End game").click()
    pico.do(lambda board: (board.turn(2), board.press(), board.play("4")))
    eventually(lambda: cabled.read("/game?which=past")["total"])
    button(page, "End it").click()
    alert(page).to_contain_text("moved on")
    assert cabled.read("/game/knob")["status"] == "playing"


def test_a_second_enter_or_space_does_nothing_in_the_next_view(own_api, tab):
    def twice(control, key, arrived):
        page.keyboard.press("Tab")
        control.press(key)
        arrived.wait_for()
        page.keyboard.press(key)

    api, page = own_api, tab(own_api.address)
    page.get_by_label("Friend").check()
    board = page.locator(".open:not(.falling)")
    twice(page.get_by_label("Player 1's name"), "Enter", board)
    for key in ("Enter", "Space"):
        drop(page, "1", "key")
        assert api.play(game_on(page), YELLOW_WINS[1:])["moveString"] == YELLOW_WINS
        twice(button(page, "Play again"), key, board)
    twice(button(page, "End game"), "Enter", page.get_by_role("dialog"))
    drop(page, "7", "key")
    assert api.read(game_on(page))["moveString"] == "7"
    twice(page.get_by_role("link", name="Board"), "Enter", page.get_by_text("Menu: one bar"))
    page.keyboard.press("ArrowRight")
    expect(page.locator(".caption")).to_contain_text("Menu: two bars")


def test_a_tap_before_the_reply_has_landed_is_not_played(api, tab):
    game = api.start(level="beginner")
    page = tab(address_of(api, game), motion=True, script=HELD_FALLS)
    page.locator(".open .column").first.click()
    eventually(lambda: len(api.read(game)["moves"]) == 2)
    page.wait_for_function("() => heard.includes(3)")
    page.locator(".column").last.click()
    alert(page).to_contain_text("Wait for")
    page.evaluate("release()")
    drop(page, "4")
    assert api.read(game)["moves"][:3:2] == [0, 3]


def test_a_large_board_has_undo_but_no_hint(api, tab):
    page = tab(address_of(api, api.start(cols=12, rows=12, moves="1,2")))
    button(page, "Undo").click()
    discs(page).to_have_count(1)
    page.keyboard.press("u")
    discs(page).to_have_count(0)
    expect(button(page, "Hint")).to_be_hidden()
