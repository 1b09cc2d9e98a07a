import signal
import subprocess

import pytest
from commands import playout, playout_json, refusal, start


def test_tic_tac_toe_has_its_known_values_and_positions_may_start_with_a_dash():
    known = {
        "-OO/XX-/---": (1, [0, 5]),
        "--O/-X-/--O": (0, [5]),
        "-X-/XOO/---": (1, [0]),
        "XO-/---/---": (1, [3, 4, 6]),
        "---------": (0, list(range(9))),
        "-ooxx----": (1, [0, 5]),
        "": (0, list(range(9))),
    }
    answers = playout_json("solve", "tic_tac_toe", *known)
    assert [answer["position"] for answer in answers] == list(known)
    for answer, expected in zip(answers, known.values(), strict=True):
        assert (answer["score"], answer["best_moves"]) == expected


def test_standard_input_gives_one_position_a_line():
    answers = playout_json("solve", "connect_four", "--score-only", input='""\n\n1\r\n')
    assert answers == [{"position": "", "score": 1}, {"position": "1", "score": 2}]


@pytest.mark.parametrize("options", [(), ("--score-only",), ("--format", "json")])
def test_it_reads_its_own_output(options):
    answers = playout("solve", "connect_four", "", "4453", *options).stdout
    assert playout("solve", "connect_four", *options, input=answers).stdout == answers != ""


def test_arguments_are_read_as_lines_are():
    given = "4453", "-2", "'1'", "6146 18 # Pons", "# none", '""'
    done = playout("solve", "connect_four", "--score-only", *given)
    assert done.stdout == '4453 -2\n1 2\n6146 18\n"" 1\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_a_pipe_gets_each_answer_before_it_gives_the_next_position(encoding):
    with start("solve", "connect_four", "--score-only", stdin=subprocess.PIPE) as process:
        for line, answer in ("\ufeff4453\r\n", "4453 -2\n"), ("# next\r\n1\r\n", "1 2\n"):
            process.stdin.buffer.write(line.encode(encoding))
            process.stdin.flush()
            assert process.stdout.readline() == answer


def test_a_published_test_set_is_read_as_it_is(shared):
    lines = (shared / "data/connect-four/Test_L3_R1").read_text()
    assert playout("solve", "connect_four", "--score-only", input=lines).stdout == lines


def test_explain_draws_the_board_and_values_each_move():
    lines = playout("solve", "connect_four", "", "121212", "--explain").stdout.splitlines()
    words = [" ".join(line.split()) for line in lines]
    assert words[0] == '"" score +1 X to move wins best: 4'
    assert {"4 +1 wins in 21 moves (best)", "1 -2 loses in 20 moves", "3 0 draws"} < set(words)
    assert {"X O . . . . .", "1 +18 wins at once (best)", "3 -18 loses to the reply"} < set(words)


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        (["connect_four", "4", "4444444"], "full"),
        (["connect_four(columns=10, rows=8)", ""], "the limit is 79"),
        (["connect_four", "4", "--explian"], "--explain"),
        (["hangman", "cat"], "nothing to guess"),
    ],
)
def test_a_fault_gets_one_line(arguments, fault):
    assert fault in refusal("solve", *arguments)


def test_ctrl_c_stops_a_long_search_and_keeps_earlier_answers():
    process = start("solve", "connect_four", "121212", "", "--no-book", "--score-only")
    try:
        assert process.stdout.readline() == "121212 18\n"
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=100) == ("", "Stopped.\n")
        assert process.returncode == 130
    finally:
        process.kill()
