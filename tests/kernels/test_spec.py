import pytest

from playout.kernels import InputError
from playout.kernels.spec import parse_count, parse_spec


@pytest.mark.parametrize(
    ("text", "name", "arguments"),
    [
        ("connect_four", "connect_four", {}),
        (" mcts ( simulations = 1_000, ) ", "mcts", {"simulations": 1000}),
        (
            'hangman(lives=6, words="my, (words).txt")',
            "hangman",
            {"lives": 6, "words": "my, (words).txt"},
        ),
        ("hangman(words=/usr/dict/my words.txt)", "hangman", {"words": "/usr/dict/my words.txt"}),
        ("hangman(words=Ann's (2).txt)", "hangman", {"words": "Ann's (2).txt"}),
        (r'hangman(words="C:\new\table.txt")', "hangman", {"words": r"C:\new\table.txt"}),
        ("fixed(order=etaoin)", "fixed", {"order": "etaoin"}),
        (
            "x(a=(1, 2), b=None, c=true, d=-0.5)",
            "x",
            {"a": (1, 2), "b": None, "c": True, "d": -0.5},
        ),
        ("bots (2)/my_bot.py:Player(depth=3)", "bots (2)/my_bot.py:Player", {"depth": 3}),
        ("x(a=caf\udce9\xa0.txt)", "x", {"a": "caf\udce9\xa0.txt"}),
        ("x(a=print('hi'))", "x", {"a": "print('hi')"}),
    ],
)
def test_a_spec_gives_its_name_and_arguments_and_reads_back(text, name, arguments):
    spec = parse_spec(text)
    assert (spec.name, spec.arguments) == (name, arguments)
    assert parse_spec(spec.text) == spec


def test_sweeps_give_every_setting_with_a_label_of_its_own():
    spec = parse_spec("v7=x(a=[1, 2], b=range(3, 5), c=linspace(0, 0.3, 4), d=(1, 2))")
    settings = list(spec.settings())
    assert len(settings) == spec.size == 16
    assert settings[1].arguments == {"a": 1, "b": 3, "c": 0.1, "d": (1, 2)}
    assert settings[-1].label == "v7(a=2, b=4, c=0.3)"


def test_glob_sweeps_files_in_natural_order(tmp_path):
    for number in 10, 2, 1:
        (tmp_path / f"{number}.pt").touch()
    assert parse_spec('x(f=glob("*.pt"))', tmp_path).sweeps == {"f": ["1.pt", "2.pt", "10.pt"]}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "x(",
        "x(3)",
        "x(a=)",
        "x(a=1, a=2)",
        "x(a=[])",
        "x(a='b)",
        "x(a=[1)",
        "x(a=range(0))",
        "x(a=range(1.5))",
        "x(a=linspace(1))",
        "x(a=range(10000000000000000000000))",
    ],
)
def test_a_malformed_spec_is_refused(text):
    with pytest.raises(InputError, match="Cannot read"):
        parse_spec(text)


@pytest.mark.parametrize("text", ["1000000", "1_000_000", "1,000,000", "1e6", "1M", "1000k", 1e6])
def test_a_count_takes_each_usual_form(text):
    assert parse_count(text) == 1_000_000


@pytest.mark.parametrize("text", ["0", "-5", "1.5", "many", "1e99", "nan", "", "1,5k"])
def test_what_is_no_count_is_refused(text):
    with pytest.raises(InputError, match="whole number"):
        parse_count(text)
