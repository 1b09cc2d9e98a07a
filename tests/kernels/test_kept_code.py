"""Users' compiled code is kept on disk, and is never stale."""

import importlib
import itertools
import os
import runpy
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from textwrap import dedent

import cloudpickle
import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numba.core import imputils
from numba.core.typing import templates
from rule_files import AGAIN, HEAD, game_from, move_lists, play

from playout.bench.planning.catalog import make_game
from playout.kernels import InputError, lifting
from playout.kernels.games.custom import compiled_rules
from playout.kernels.games.user_files import game_file
from playout.kernels.jit.users import fingerprints, machine_code
from playout.kernels.jit.users.fingerprints import Fingerprint
from playout.kernels.spec import parse_spec
from playout.strategies.player import Player
from playout.strategies.worlds.pickles import unpickled

IMPORTS = """\
import collections, ctypes, enum, math, os, types
import numba, numpy as np
from numba import njit
from numba.extending import intrinsic, overload, overload_method, register_jitable
"""
KINDS = (numba.float64[::1],)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(machine_code, "_folder", lambda: tmp_path / "compiled")
    return tmp_path / "compiled"


@pytest.fixture
def load(tmp_path, monkeypatch):
    """A file's `bot`, from a new folder each time, as a new run would have it."""
    numbers = itertools.count()

    def load_bot(text, **neighbours):
        (home := tmp_path / f"copy{next(numbers)}").mkdir()
        for name, code in {"bot": text, **neighbours}.items():
            (home / f"{name}.py").write_text(IMPORTS + dedent(code))
        monkeypatch.syspath_prepend(home)
        forget()
        return importlib.import_module("bot").bot

    def forget():
        for name in "bot", "utils", "sizes":
            sys.modules.pop(name, None)

    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield load_bot
    forget()


def answer(bot):
    """What it returns, and whether it had to be compiled."""
    built = []

    def call(out):
        out[0] = bot()

    def build():
        built.append(True)
        return {0: numba.njit(KINDS, no_cfunc_wrapper=True)(call)}, None

    code = machine_code.compiled_once(bot, build)
    machine_code.from_python(code, call, KINDS)(out := np.zeros(1))
    return out[0], bool(built)


def returning(expression, before="", options=""):
    return f"{before}\n@njit({options})\ndef bot():\n    return {expression}\n"


HELPER = "@njit({})\ndef helper(x{}):\n    return {}\n"

# Each gives its $ as the answer.
EDITS = {
    "code": returning("$"),
    "global": returning("K", "K = $"),
    "tuple": returning("K[1][0]", "K = 'a', ($, 0)"),
    "text": returning("len(K)", "K = 'x' * $"),
    "array": returning("K[1, 0]", "K = np.arange(4).reshape(2, 2) * $ / 2"),
    "scalar": returning("K", "K = np.float32($)"),
    "record": returning("K[0].a", "K = np.array([($, 0)], [('a', 'i8'), ('b', 'i1')])"),
    "named tuple": returning("K.b", "K = collections.namedtuple('P', 'a b')(0, $)"),
    "its class": returning("P(1, 2).a", "P = collections.namedtuple('P', ['a b', 'b a'][$ - 1])"),
    "enum": returning("E.A.value", "class E(enum.IntEnum):\n    A = $"),
    "module": returning("m.n.K", "m = types.ModuleType('m'); m.n = type(m)('n'); m.n.K = $"),
    "inner function": returning("(lambda: K)()", "K = $"),
    "comprehension": returning("[K for _ in range(1)][0]", "K = $"),
    "closure": "def make(k):\n    return njit(lambda: k)\nbot = make($)",
    "helper": returning("helper(0)", HELPER.format("", "", "$")),
    "inlined helper": returning("helper(0)", "K = $\n" + HELPER.format("inline='always'", "", "K")),
    "default": returning("helper(0)", HELPER.format("", ", y=$", "y")),
    "recursion": returning(
        "helper(3)", "K = $\n" + HELPER.format("", "", "K if x == 0 else helper(x - 1)")
    ),
    "mutual recursion": returning(
        "helper(np.int64(3))",
        "K = $\n@njit\ndef other(x):\n    return helper(x)\n"
        "@njit\ndef helper(x):\n    if x == 0: return K\n    return other(x - 1)",
    ),
    "signature": returning("helper(0)", "K = $\n" + HELPER.format("'i8(i8)'", "", "K") + "K = 0"),
    "early call": returning(
        "helper(np.int64(0))", "K = $\n" + HELPER.format("", "", "K") + "helper(0)\nK = 0"
    ),
    "library function": returning("f(1.5)", "f = [math.floor, math.ceil][$ - 1]"),
    "dtype": returning("np.ones(1, T).itemsize", "T = [np.int8, np.int16][$ - 1]"),
}


@pytest.mark.parametrize("kind", EDITS)
def test_an_edit_takes_effect_and_the_unchanged_is_not_compiled(load, kind):
    answers = [answer(load(EDITS[kind].replace("$", value))) for value in "1212"]
    assert answers == [(1, True), (2, True), (1, False), (2, False)]


@pytest.mark.parametrize("options", ["", "cache=True"])
def test_an_edit_to_a_neighbour_takes_effect(load, options):
    bot = returning("utils.helper(0)", "import utils")
    utils = "from sizes import K\n" + HELPER.format(options, "", "K")
    answers = [answer(load(bot, utils=utils, sizes=f"K = {value}")) for value in (1, 2, 1)]
    assert answers == [(1, True), (2, True), (1, False)]


def test_numbas_own_cache_does_not_hide_an_edit(tmp_path, monkeypatch):
    text = returning(
        "helper(0)", "K = int(os.environ['K'])\n" + HELPER.format("cache=True", "", "K")
    )
    (tmp_path / "bot.py").write_text(IMPORTS + text)
    for value in "12":
        monkeypatch.setenv("K", value)
        names = runpy.run_path(str(tmp_path / "bot.py"), run_name=__name__)
        assert answer(names["bot"]) == (int(value), True)


def test_a_new_data_file_takes_effect(load, tmp_path):
    text = returning("W[0]", f"W = np.load({str(tmp_path / 'w.npy')!r})")
    for value, is_new in (1, True), (2, True), (1, False):
        np.save(tmp_path / "w.npy", [value])
        assert answer(load(text)) == (value, is_new)


@pytest.mark.parametrize("array", ["np.full(200_000, $)", "np.full(8, $)[::2]"])
def test_an_array_that_is_held_by_address_is_read_where_it_now_lies(load, array):
    bots = [load(returning("K[1]", f"K = {array}").replace("$", value)) for value in "12"]
    assert list(map(answer, bots)) == [(1, True), (2, False)]


def test_two_arrays_that_were_one_are_told_apart(load):
    text = returning("A[0] + B[0]", "A = np.ones(200_000); B = $")
    assert [answer(load(text.replace("$", b)))[0] for b in ("A", "2 * A")] == [2, 3]


def key(bot):
    return Fingerprint(bot).key


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (returning("K", "K = $"), ["1", "1.0", "True", "'1'", "b'1'", "(1,)", "np.int8(1)", "1j"]),
        (returning("K", "K = $"), ["0.0", "-0.0", "None", "2**64", "-2**64"]),
        (returning("K", "K = np.zeros($)"), ["4", "(2, 2)", "(2, 2), order='F'", "4, 'i8'"]),
        (returning("K", "K = collections.namedtuple($)(1, 2)"), ["'P', 'a b'", "'P', 'b a'"]),
        (
            returning("T", "T = numba.$"),
            ["int8", "uint8", "int8[:]", "int8[::1]", "typeof((1, 2))"],
        ),
        (returning("1", options="$"), ["", "fastmath=True", "fastmath={'nnan'}", "boundscheck=1"]),
        (returning("1", options="$"), ["error_model='numpy'", "locals={'x': numba.int8}", ""]),
        (returning("1", "$"), ["", "\n"]),  # its lines are in its errors
    ],
)
def test_values_that_compile_differently_have_different_keys(load, text, values):
    keys = [key(load(text.replace("$", value))) for value in values]
    assert None not in keys and len(set(keys)) == len(values)


def test_what_a_bot_does_not_read_is_no_part_of_its_key(load):
    assert key(load(returning("1", "K = 1"))) == key(load(returning("1", "K = object()")))


@pytest.mark.parametrize(
    ("owner", "name", "value"),
    [
        (numba, "__version__", "0.0"),
        (np, "__version__", "0.0"),
        (numba.config, "BOUNDSCHECK", 1),
        (numba.config, "CPU_NAME", "another"),
        (fingerprints, "_playouts_own", lambda: "another"),
    ],
)
def test_the_tools_and_the_processor_are_part_of_the_key(load, monkeypatch, owner, name, value):
    before = key(bot := load(returning("1")))
    monkeypatch.setattr(owner, name, value)
    assert key(bot) not in (before, None)


def test_playouts_source_is_part_of_the_key_unless_it_has_just_changed(tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprints, "_KERNELS", tmp_path)
    digests = []
    for text in "ab":
        (tmp_path / "rules.py").write_text(text)
        os.utime(tmp_path / "rules.py", (0, 0))
        digests.append(fingerprints._playouts_own.__wrapped__())
    (tmp_path / "rules.py").touch()
    assert len({*digests, None}) == 3 and fingerprints._playouts_own.__wrapped__() is None


UNKNOWN = {
    "overload": returning("f()", "def f(): ...\noverload(f)(lambda: lambda: $)"),
    "jitable": returning("f()", "@register_jitable\ndef f():\n    return $"),
    "intrinsic": returning(
        "f()",
        "@intrinsic\ndef f(_):\n    return numba.i8(), lambda c, *_: c.get_constant(numba.i8, $)",
    ),
    "ctypes": returning("f()", "f = ctypes.CFUNCTYPE(ctypes.c_int)(lambda: $)"),
    "cfunc": returning("f()", "f = numba.cfunc('i8()')(lambda: $)"),
    "module in a variable": returning("(m, 0)[0].K", "m = types.ModuleType('m'); m.K = $"),
}


@pytest.mark.parametrize("kind", UNKNOWN)
def test_what_cannot_be_read_for_certain_is_compiled_afresh(load, folder, kind):
    answers = [answer(load(UNKNOWN[kind].replace("$", value))) for value in "12"]
    assert answers == [(1, True), (2, True)] and not folder.exists()


@pytest.mark.parametrize(
    "text",
    [
        returning("f(1)", "f = numba.vectorize(lambda x: x)"),
        returning("C()", "@numba.experimental.jitclass\nclass C:\n    def __init__(self): pass"),
        returning("C.K", "class C:\n    K = 1"),
        "@njit\ndef bot():\n    import sizes\n    return sizes.K",
        returning("1", "overload(np.median)(lambda a: None)"),
        returning("1", "overload_method(numba.types.Array, 'best')(lambda a: None)"),
        returning("1", "numba.extending.lower_builtin(abs, numba.i8)(lambda *_: None)"),
        returning("1", "numba.extending.lower_getattr(numba.types.Array, 'size')(lambda *_: 0)"),
    ],
)
def test_other_extensions_and_classes_leave_no_key(load, monkeypatch, text):
    assert key(load(returning("1")))
    for registry in templates.builtin_registry, imputils.builtin_registry:
        for name, entries in vars(registry).items():
            monkeypatch.setattr(registry, name, entries[:])
    assert key(load(text)) is None


def test_a_helper_that_holds_an_old_value_does_not_spoil_the_cache(load):
    text = returning("helper(0)", "K = $\n" + HELPER.format("", "", "K"))
    answer(bot := load(text.replace("$", "1")))
    bot.py_func.__globals__["K"] = 2
    answer(bot)
    assert answer(load(text.replace("$", "2"))) == (2, True)


def test_a_notebooks_new_value_reaches_a_worker_that_has_seen_the_old(load):
    bot, loaded = load(returning("K", "K = 1")), []
    del sys.modules["bot"]  # so that it is pickled whole
    for value in 1, 2:
        bot.py_func.__globals__["K"] = value
        loaded.append(unpickled(cloudpickle.dumps(bot)))
        assert answer(loaded[-1]) == (value, True)


def test_kept_code_can_print_make_arrays_and_hash(load, capsys):
    text = """
    HASH = hash("a")
    @njit
    def bot():
        print("seen", 1.5)
        return np.empty(3).size * (hash("a") == HASH)
    """
    assert [answer(load(text)) for _ in range(2)] == [(3, True), (3, False)]
    assert capsys.readouterr().out == "seen 1.5\n" * 2


def test_code_that_holds_python_objects_is_not_kept(load, capsys):
    text = "@njit\ndef bot():\n    print(np.arange(2))\n    return 0"
    assert [answer(load(text)) for _ in range(2)] == [(0, True)] * 2
    assert capsys.readouterr().out == "[0 1]\n" * 2


@pytest.mark.parametrize("fault", ["'no'", "K[0]"])
def test_an_error_in_kept_code_names_the_file_as_it_is_now(load, folder, fault):
    text = f"K = np.ones(1, int)\n@njit\ndef bot():\n    if K[0]: raise ValueError({fault})\n"
    for _ in range(3):
        bot = load(text + "    return 0")
        with pytest.raises(ValueError, match=r"no|1") as caught:
            answer(bot)
        place = traceback.extract_tb(caught.tb)[-1]
        assert (place.filename, place.lineno) == (bot.py_func.__code__.co_filename, 8)
    assert len(list(folder.iterdir())) == 1


def test_a_damaged_entry_is_not_loaded_and_is_made_again(load, folder):
    answer(bot := load(returning("7")))
    [path], fingerprint = folder.iterdir(), Fingerprint(bot)
    whole = path.read_bytes()

    @settings(max_examples=40)
    @given(st.integers(0, len(whole) - 1), st.integers(1, 255), st.booleans())
    def damage(place, bits, is_cut):
        rest = b"" if is_cut else bytes([whole[place] ^ bits]) + whole[place + 1 :]
        path.write_bytes(whole[:place] + rest)
        assert machine_code._load(fingerprint) is None

    damage()
    assert [answer(load(returning("7"))) for _ in range(2)] == [(7, True), (7, False)]


def test_an_entry_under_anothers_name_is_not_loaded(load, folder):
    answer(load(returning("1")))
    next(folder.iterdir()).rename(folder / key(bot := load(returning("2"))))
    assert answer(bot) == (2, True)


def test_a_cache_that_cannot_be_written_costs_only_time(load, folder):
    folder.write_text("a file is in the way")
    assert [answer(load(returning("1"))) for _ in range(2)] == [(1, True)] * 2


def test_a_reader_sees_a_whole_entry_while_others_write_it(load, folder):
    fingerprint = Fingerprint(load(returning("1")))
    made = {0: machine_code._entry_point(numba.njit(KINDS)(lambda out: None))}
    machine_code._save(fingerprint, made, None)
    whole = (folder / fingerprint.key).read_bytes()

    def write_and_read(_):
        machine_code._save(fingerprint, made, None)
        return (folder / fingerprint.key).read_bytes()

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(write_and_read, range(40))) == {whole}
    assert len(list(folder.iterdir())) == 1


def test_the_entries_unused_for_longest_make_way(load, folder, monkeypatch):
    for age, value in enumerate("12"):
        answer(bot := load(returning(value)))
        os.utime(folder / key(bot), (age, age))
    monkeypatch.setattr(machine_code, "_MOST_BYTES", 2.5 * (folder / key(bot)).stat().st_size)
    assert [answer(load(returning(value)))[1] for value in "1312"] == [False, True, False, True]


def refuse_to_compile(monkeypatch):
    for module in lifting, compiled_rules:
        monkeypatch.setattr(module, "_compile", lambda *_: pytest.fail("it was compiled again"))


def lifted_player(game, bot):
    loop = lifting.lifted(game, bot, {})
    return Player(lambda turn: loop(turn.view, turn.moves, turn.over, turn.keys, turn.number))


def test_a_kept_bot_plays_the_built_in_games(monkeypatch):
    game, path = make_game(parse_spec("connect_four")), Path(__file__).parents[2] / "examples"
    for _ in range(2):
        bot = runpy.run_path(str(path / "compiled" / "tactical.py"))["tactical"]
        played = play(game, lifted_player(game, bot), "random")
        assert move_lists(played) == move_lists(play(game, "tactical", "random"))
        refuse_to_compile(monkeypatch)


def test_kept_rules_play_the_same_games_and_name_the_line_of_a_fault(tmp_path, monkeypatch):
    text = AGAIN.replace("state[0] -= taken", "state[4 * (self.stones == 9)] -= taken")
    text += "    def show(self, state):\n        return str(state)\n"
    line = (HEAD + text).partition("state[4 *")[0].count("\n") + 1
    games = []
    for _ in range(2):
        monkeypatch.setattr(game_file, "_loaded", {})
        games.append(move_lists(play(game_from(tmp_path, text), "random", "random")))
        with pytest.raises(InputError, match=rf"^game\.py, line {line}: apply failed"):
            play(game_from(tmp_path, text, "stones=9"), "random", "random")
        refuse_to_compile(monkeypatch)
    assert games[0] == games[1]


@pytest.mark.parametrize(
    "part",
    [
        "    BONUS = $\n",
        "    BONUS = (0, $)\n",
        "    @property\n    def BONUS(self):\n        return 'x' * $\n",
        "    @njit\n    def BONUS(self):\n        return $\n",
    ],
)
def test_what_self_holds_is_part_of_the_key_of_the_rules_and_of_their_bots(tmp_path, part):
    text = AGAIN.replace("/ 4 - 1", "+ self.BONUS") + part
    games = [game_from(tmp_path, text.replace("$", value)) for value in "12"]
    keys = [key(each) for game in games for each in (game.engine.own, game.positions.at)]
    assert None not in keys and len(set(keys)) == 4


def test_rules_take_a_new_data_file_or_environment_in_the_same_process(tmp_path, monkeypatch):
    text = "import os\nMORE = int(open('more.txt').read()) + int(os.environ['MORE'])\n"
    text += AGAIN.replace("default=12", "default=12 + MORE")
    for in_file, in_environment in (0, 0), (10, 0), (10, 1):
        (tmp_path / "more.txt").write_text(str(in_file))
        monkeypatch.setenv("MORE", str(in_environment))
        assert game_from(tmp_path, text).rules.stones == 12 + in_file + in_environment
