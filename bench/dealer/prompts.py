"""A game run by questions. No lock is held while one waits for its answer."""

from dataclasses import replace

from ...kernels.errors import InputError
from ...reports.wording.user_text import printable
from . import wording
from .folder import TableFolder
from .names import check_players, parse_players, seat_of
from .table import Kind, RefusedError, Table

_HELP = (
    "At `Who?`, type a name, undo or quit; Enter takes the name in brackets.\n"
    "At the other questions, Enter goes back. To pass, name the next player."
)
_KINDS: dict[str, Kind] = {"p": "play", "play": "play", "t": "trade", "trade": "trade"}
_WHICH = {"play": "Which letters (? is a blank)?", "trade": "Which positions (such as 1,3,7)?"}


def show_table(folder: TableFolder) -> Table:
    table = folder.start_or_carry_on()
    print(wording.seating(table))
    print("Share each of these folders with its player alone:")
    for name in table.players:
        print(f"  {printable(str(folder.tray_file(name).parent))}")
    print(wording.news(table))
    return table


def deal_by_prompts(folder: TableFolder) -> None:
    try:
        if folder.players is None and not folder.has_table():
            if (players := _ask_players(folder.tiles or "english")) is None:
                return
            folder = replace(folder, players=players)
        if (table := show_table(folder)).gone_out is None:
            print(f"\n{_HELP}")
        folder = TableFolder(folder.path)  # a table that vanishes must not be dealt afresh
        while table.gone_out is None:
            if not _ask_turn(folder, table):
                print("The table is saved. The same command carries on.")
                return
            table = folder.start_or_carry_on()
    except EOFError:
        print()


def _ask(question: str) -> str:
    while True:
        try:
            return input(f"{question} > ").strip()
        except UnicodeDecodeError:
            print("That was not text: type it again.")


def _ask_players(tiles: str) -> tuple[str, ...] | None:
    while (typed := _ask("Players (names with commas between)?")).lower() != "quit":
        try:
            check_players(players := parse_players(typed), tiles)
        except InputError as error:
            print(printable(str(error)))
        else:
            return players
    return None


def _ask_turn(folder: TableFolder, table: Table) -> bool:
    """False to quit."""
    suggested = table.players[table.next_seat]
    typed = _ask(f"\nWho? [{suggested}]") or suggested
    # A player may be called Undo, but never /undo.
    word = typed.lower().removeprefix("/") if seat_of(typed, table.players) is None else ""
    try:
        if word == "quit":
            return False
        if word == "undo":
            print(wording.undoing(*folder.undo()))
        elif word in ("help", "?"):
            print(_HELP)
        else:
            _ask_move(folder, table.players[table.seat(typed)])
    except RefusedError as error:
        print(printable(str(error)))
    return True


def _ask_move(folder: TableFolder, player: str) -> None:
    while typed := _ask(f"{player}: play or trade?"):
        if (kind := _KINDS.get(typed.lower())) is None:
            print("That is neither: type play or trade (p or t), or press Enter to go back.")
            continue
        try:
            folder.start_or_carry_on().check_allows(kind)
        except RefusedError as error:
            print(error)
            continue
        while typed := _ask(_WHICH[kind]):
            try:
                print(wording.news(folder.move(player, kind, typed)))
            except RefusedError as error:
                print(error)
            else:
                return
