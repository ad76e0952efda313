"""Seats as a state machine: three browsers act in a random order, beside a model of the rule."""

import random
from contextlib import ExitStack

from playwright.sync_api import expect

from connect4.web.simulated import SimulatedWire
from tests.connect4.web.hands import (
    address_of,
    alert,
    button,
    discs,
    drop,
    game_on,
    invitation,
    question,
    seat,
    visit,
    you,
)
from tests.connect4.web.rig import Client
from tools.serving import serving

COLOURS = ("yellow", "red")


class Table:
    """`holders` is the model: the page that has been given each colour."""

    def __init__(self, tab, folder, seed, server):
        self.random, self.folder, self.server, self.port = random.Random(seed), folder, server, 0
        self.serve()
        self.pages = [tab(self.api.address, screen) for screen in ("desktop", "laptop", "phone")]
        starter = self.pages[0]
        starter.get_by_label("Friend").check()
        button(starter, "Start").click()
        starter.wait_for_url("**/play/*")
        self.game, self.holders = game_on(starter), dict.fromkeys(COLOURS, starter)
        for page in self.pages[1:]:
            self.open(page)

    def serve(self):
        wire, seats = SimulatedWire(self.folder), self.folder / ".seats"
        address = self.server.enter_context(serving(wire, port=self.port, seats_file=seats))
        self.api = self.server.enter_context(Client(address))
        self.port = self.api.base_url.port

    def held_by(self, page):
        return [colour for colour in COLOURS if self.holders.get(colour) is page]

    def give(self, page, colours):
        kept = {colour: one for colour, one in self.holders.items() if one is not page}
        self.holders = kept | dict.fromkeys(colours, page)

    def open(self, page):
        visit(page, address_of(self.api, self.game, None))

    def reload(self, page):
        page.reload()

    def choose(self, page):
        free = [colour for colour in COLOURS if self.holders.get(colour, page) is page]
        choices = {"Watch": []} | {colour.title(): [colour] for colour in free}
        choices |= {"Both": free} if len(free) == 2 else {}
        label = self.random.choice(sorted(choices))
        seat(page, label).or_(button(question(page), label)).click()
        self.give(page, choices[label])

    def invite(self, host):
        """Anyone may open it, the host too."""
        colour, guest = self.random.choice(COLOURS), self.random.choice(self.pages)
        address = invitation(host, colour.title())
        if len(self.held_by(host)) == 2:
            del self.holders[colour]
        self.check_who()
        visit(guest, address)
        holder = self.holders.get(colour)
        if self.held_by(guest):
            return
        if holder and len(self.held_by(holder)) == 1:
            answer = self.random.choice(["Take it over", "Watch"])
            button(question(guest), answer).click()
            if answer == "Watch":
                return
        self.give(guest, [colour])

    def restart(self, _):
        self.server.close()
        for page in self.pages:
            expect(page.locator("#away")).not_to_be_empty()
        self.serve()
        for page in self.pages:
            expect(page.locator("#away")).to_be_empty()

    def rematch(self, away):
        visit(away, "/")
        self.api.delete(self.game)
        self.game = "/game/" + self.api.post(self.game + "/rematch").json()["id"]
        away.locator(f"[href='{self.game.replace('game', 'play', 1)}']").click()
        for page in self.pages:
            page.wait_for_url(address_of(self.api, self.game, None))

    def check_who(self):
        for page in self.pages:
            held = self.held_by(page)
            said = {0: "You are watching", 1: f"You play {''.join(held)}", 2: "You play both sides"}
            you(page).to_have_text(said[len(held)])

    def check_who_can_move(self):
        """Each tries, on the page and then past it. The one who may, comes last."""
        record = self.api.read(self.game)
        count, mover = len(record["moves"]), record["playerColours"][str(record["activePlayer"])]
        for page in self.pages:
            discs(page).to_have_count(count)
            if page is not self.holders.get(mover):
                page.locator(".column").last.dispatch_event("click")
                alert(page).not_to_be_empty()
                device = {"Device": page.evaluate("JSON.parse(localStorage.device)")}
                refusal = self.api.patch(self.game, json={"column": 6}, headers=device)
                assert refusal.json()["error"] == "NoSeat"
        if mover in self.holders:
            drop(self.holders[mover], str(count % 6 + 1))
        else:
            self.api.play(self.game, str(count % 6 + 1))
        assert self.api.read(self.game)["moves"] == [*record["moves"], count % 6]


def walk(tab, folder, seed, rounds):
    with ExitStack() as server:
        table = Table(tab, folder, seed, server)
        steps = [table.open, table.reload, table.restart, table.rematch]
        steps += [table.choose] * 2 + [table.invite] * 3
        for _ in range(rounds):
            for step in table.random.sample(steps, len(steps)):
                table.check_who()
                page = table.random.choice(table.pages)
                print(step.__name__, table.pages.index(page))
                step(page)
                table.check_who()
                table.check_who_can_move()


def test_no_device_moves_a_side_that_it_was_not_given(tab, tmp_path):
    walk(tab, tmp_path, seed=1, rounds=1)
