"""The game viewer in Chromium, driven by keys and clicks."""

import contextlib
import io
import shutil

import pytest
from commands import rows

from playout.bench import run
from playout.bench.review.replay import replay
from playout.reports.folder.frames import Cell, Film, Part, text_part
from playout.reports.folder.telling_games import Move, TellingGame, read_telling_games
from playout.reports.output.viewer import game_page

driver = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason=f"none of {', '.join(NAMES)} is on PATH")
DESKTOP, PHONE = 1280, 360


@pytest.fixture(scope="module")
def browser():
    with driver.sync_playwright() as playwright:
        flags = ["--host-resolver-rules=MAP * ~NOTFOUND"]
        yield (browser := playwright.chromium.launch(executable_path=CHROMIUM, args=flags))
        browser.close()


@pytest.fixture
def visit(browser):
    """Opens a page. Afterwards it must have asked for nothing, and logged nothing."""
    with contextlib.ExitStack() as pages:
        events, expected = [], []

        def visit(path, width=DESKTOP, **options):
            page = browser.new_page(viewport={"width": width, "height": 800}, **options)
            pages.callback(page.close)
            page.on("request", lambda request: events.append(request.url))
            for kind in "console", "pageerror", "dialog":
                page.on(kind, lambda event: events.append(str(event)))
            expected.append(path.as_uri())
            page.goto(path.as_uri())
            return page

        yield visit
        assert events == expected


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("viewer")
    options = {"games": 100, "judge": True, "record": "moves", "jobs": 1}
    return run("tic_tac_toe", ["tactical", "random"], out=out, **options).folder


def unfolded(page):
    for summary in page.locator("details:not([open]):has(.viewer) > summary").all():
        summary.click()
    return page.locator(".viewer")


def board(viewer):
    return "".join(text or "." for text in viewer.locator(".v-cells b").all_text_contents())


def stones(viewer):
    return board(viewer).replace("✓", ".")


def after(moves):
    return "".join("XO"[moves.index(cell) % 2] if cell in moves else "." for cell in range(9))


def overflow(page):
    return page.evaluate("document.documentElement.scrollWidth - innerWidth")


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_keys_buttons_and_the_slider_step_through_the_stored_moves(folder, visit, width):
    games, page = read_telling_games(folder), visit(folder / "report.html", width)
    moves, other = (rows(folder)["moves"][game.game_index].to_list() for game in games[:2])
    viewer = unfolded(page)
    assert stones(viewer) == after(moves)
    viewer.locator(".v-stage").click()
    keys = ("ArrowRight", 9), ("ArrowLeft", -1), ("Home", 0), ("ArrowLeft", 0), ("ArrowRight", 1)
    for key, count in (*keys, ("End", 9), ("t", games[0].thrown)):
        page.keyboard.press(key)
        assert stones(viewer) == after(moves[:count]), key
    for name, count in ("Start", 0), ("Forward", 1), ("Forward", 2), ("End", 9), ("Back", -1):
        viewer.get_by_role("button", name=name, exact=True).click()
        assert stones(viewer) == after(moves[:count]), name
    viewer.get_by_role("slider").click(position={"x": 2, "y": 8})
    assert stones(viewer) == after([])
    page.keyboard.press("ArrowRight")
    assert stones(viewer) == after(moves[:1])
    viewer.locator(".v-move").nth(2).click()
    assert stones(viewer) == after(moves[:3])
    page.keyboard.press("n")
    assert stones(viewer) == after(other)
    viewer.get_by_role("button", name="Previous game").click()
    assert stones(viewer) == after(moves)
    viewer.get_by_role("combobox").select_option(index=len(games) - 1)
    assert viewer.locator(".v-command").inner_text().endswith(f"--index {games[-1].game_index}")
    assert overflow(page) <= 0


def test_one_click_goes_to_the_move_that_threw_the_game_away(folder, visit):
    game, viewer = read_telling_games(folder)[0], unfolded(visit(folder / "report.html", PHONE))
    viewer.get_by_role("button", name="threw it away").click()
    move, now = game.moves[game.thrown - 1], viewer.locator(".v-now").inner_text()
    assert now.startswith(f"Move {game.thrown} ") and "into a loss" in now
    ticked = [str(cell) for cell, mark in enumerate(board(viewer)) if mark == "✓"]
    assert ticked == [mark for mark in move.best if mark.isdigit()] != []
    assert viewer.locator(".v-solve").inner_text() == move.solve != ""


def test_without_javascript_and_in_print_a_board_shows_and_no_controls(folder, visit):
    game = read_telling_games(folder)[0]
    moves = rows(folder)["moves"][game.game_index].to_list()
    still = unfolded(visit(folder / "report.html", java_script_enabled=False))
    printed = unfolded(page := visit(folder / "report.html"))
    page.emulate_media(media="print")
    for viewer, count in (still, game.thrown), (printed, 9):
        assert stones(viewer) == after(moves[:count])
        assert viewer.locator(".v-stage").is_visible() and game.verdict in viewer.inner_text()
        assert not viewer.locator("[data-do]:visible, input:visible, select:visible").count()


@pytest.mark.parametrize(
    ("game", "against", "cells"),
    [("scrabble", "random", 225), ("connect_four", "random", 42), ("hangman", (), 26)],
)
def test_replay_gives_a_page_that_fits_a_phone(tmp_path, visit, game, against, cells):
    run(game, "random", against=against, games=2, jobs=1, out=tmp_path / "run", report=False)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        assert replay(tmp_path / "run", 1, form="html") is None
    (tmp_path / "game.html").write_text(printed.getvalue(), encoding="ascii")
    page = visit(tmp_path / "game.html", PHONE, color_scheme="dark")
    page.keyboard.press("ArrowLeft")  # with no click first
    turns = rows(tmp_path / "run")["turns"][1]
    assert page.locator(".v-now strong").inner_text() == f"Move {turns - 1}"
    grid = page.locator(".v-grid .v-cells, .v-keys .v-cells")
    assert grid.locator("i").count() == cells
    assert 250 < grid.bounding_box()["width"] < PHONE and overflow(page) <= 0


def test_users_text_stays_text_in_the_scripts_data(tmp_path, visit):
    text = "</script><!--<script>alert(1)</script><img src=x>\"'&amp;日\u2028\ud800"
    shown = text.replace("\u2028", r"\u2028").replace("\ud800", r"\ud800")
    frame = [text_part([text]), Part("squares", [Cell(text, text, text)], 1, text, (text,))]
    move = Move(0, text, text, text, True, text, text)
    game = TellingGame(0, 0, Film.of([frame] * 2), text, text, text, (text,), text, 0, (move,), 1)
    (tmp_path / "game.html").write_text(game_page(tmp_path, game, text, text), encoding="ascii")
    for scripted in True, False:
        page = visit(tmp_path / "game.html", java_script_enabled=scripted)
        assert page.locator(".v-alive").count() == scripted
        assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)
        places = "h1, .v-result, .v-cells b, .v-cells small, .v-label, .v-across, .v-remark"
        assert page.locator(places).all_text_contents() == [shown] * 8


def test_the_pages_policy_runs_no_other_script(folder, browser, tmp_path):
    page = (folder / "report.html").read_text(encoding="utf-8")
    (tmp_path / "edited.html").write_text(page.replace('"use strict";', ""), encoding="utf-8")
    with contextlib.closing(browser.new_page()) as edited:
        edited.goto((tmp_path / "edited.html").as_uri())
        assert (edited.locator(".viewer").count(), edited.locator(".v-alive").count()) == (1, 0)
