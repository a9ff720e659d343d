"""The real program on a real pty."""

import os
import random
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import termios
import time

import pyte
import pytest

from polyselect.app.terminal.decoder import InputDecoder, Kind
from polyselect.app.terminal.differ import Differ, Lines
from polyselect.app.terminal.pacing import Pacer
from polyselect.files.store import autosave, notebook
from tests.terminal import APP, Terminal

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the pty driver needs Linux")

START = "from polyselect.__main__ import start; raise SystemExit(start())"


def ended(terminal):
    while terminal.process.poll() is None:
        terminal.settle(0.05, 0.05)
    terminal.settle(0.05, 0.05)
    return terminal.process.returncode


def restored(terminal):
    output = terminal.output
    modes = [(b"?1049h", b"?1049l"), (b"?1002h", b"?1002l"), (b"?25l", b"?25h"), (b"?2004h", b"?2004l")]
    return termios.tcgetattr(terminal.fd) == terminal.modes_before and all(
        output.rfind(on) < output.rfind(off) for on, off in modes
    )


def saved_seed():
    return next((autosave.read(path).lab.recipe.seed for path in autosave.stored()), None)


def test_the_main_job_typed_ahead_in_one_burst():
    with Terminal() as terminal:
        terminal.wait_for("q Quit").send("p 0,0 space 1,9 backspace 1 enter tab 0.01 escape b")
        terminal.wait_for("RECALL: The polynomial that generated the data had DEGREE 1")
        assert "BIC deems the answer DEGREE 1" in terminal.text()
        assert (ended(terminal.send("q")), restored(terminal)) == (0, True)


def test_the_palette_typed_ahead_runs_what_was_typed():
    with Terminal() as terminal:
        terminal.wait_for("q Quit").send("ctrl+p by space LOO enter").wait_for("LOO deems the answer")


def test_a_table_on_standard_input_leaves_the_keyboard_working():
    with Terminal(["sh", "-c", f"printf '1 2\\n2 4\\n3 6\\n' | {' '.join(APP)} -"]) as terminal:
        terminal.wait_for("Degree 1 fits the data exactly").send("?").wait_for("The keys that the lab needs")


@pytest.mark.parametrize("controlling", [True, False], ids=["with SIGHUP", "without"])
def test_a_dead_connection_ends_it_with_the_work_saved(controlling):
    with Terminal(controlling=controlling) as terminal:
        terminal.wait_for("q Quit").send("tab tab tab 777").wait_for("777")
        terminal.hang_up()
        assert terminal.process.wait(20) == 129
    assert saved_seed() == 777


def test_sigterm_saves_and_restores_the_terminal():
    with Terminal() as terminal:
        terminal.wait_for("q Quit").send("tab tab tab 777").wait_for("777").process.terminate()
        assert (ended(terminal), restored(terminal), saved_seed()) == (143, True, 777)


def test_a_crash_saves_and_restores_the_terminal():
    broken = "from polyselect.app.actions import settings; settings.refit = None; " + START
    with Terminal([sys.executable, "-c", broken]) as terminal:
        terminal.wait_for("q Quit").send("r f")
        assert (ended(terminal), restored(terminal), saved_seed()) == (1, True, 2)


def test_kill_9_at_any_moment_leaves_work_that_resumes():
    generator, seed = random.Random(0), 1
    for _ in range(8 * int(os.environ.get("POLYSELECT_FUZZ", "1"))):
        with Terminal() as terminal:
            terminal.wait_for(f"Seed  {seed} ").wait_for("q Quit").send("r")
            while saved_seed() in (None, seed):
                terminal.settle(0.01, 0.01)
            for _ in range(generator.randrange(40)):
                terminal.send("r").settle(0.01, 0.01)
        assert saved_seed() > seed
        seed = saved_seed()
    assert len(autosave.stored()) == 1


def test_a_full_disk_is_reported_and_the_old_work_survives():
    with Terminal() as terminal:
        assert ended(terminal.wait_for("q Quit").send("r q")) == 0
    with Terminal(["prlimit", "--fsize=100", *APP], env={"PYTHONDONTWRITEBYTECODE": "1"}) as terminal:
        terminal.wait_for("q Quit").send("r").wait_for("NOT SAVED").send("a enter").wait_for("RECALL")
        ended(terminal.send("q"))
        assert b"your latest work was not saved" in terminal.output
    assert saved_seed() == 2


def test_legacy_mouse_bytes_click_and_line_noise_is_survived():
    with Terminal(size=(160, 40)) as terminal:
        terminal.wait_for("q Quit")
        os.write(terminal.fd, b"\x1b[M \x96*\x1b[M#\x96*\xff\xfe\x1b[99999999999u\x1b[<1;2M")
        terminal.wait_for("true degree 3")
        while terminal.text().splitlines()[9][0x96 - 33] != "◆":  # the picture may follow the form
            assert terminal.settle(0.1, 30)[0]


def test_suspend_and_resume():
    with Terminal(["bash", "--norc", "-i"], env={"HISTFILE": "/dev/null"}) as terminal:
        terminal.send(" space ".join(APP) + " enter").wait_for("q Quit").send("ctrl+z").wait_for("Stopped")
        assert terminal.output.rfind(b"?1049l") > terminal.output.rfind(b"?1049h")
        terminal.screen.reset()
        terminal.send("fg enter").wait_for("q Quit").send("b enter").wait_for("BIC deems")
        terminal.send("q").settle(1)


def test_a_stop_and_continue_from_outside_changes_nothing():
    with Terminal() as terminal:
        terminal.wait_for("q Quit").process.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, terminal.process.pid, os.WSTOPPED)
        terminal.process.send_signal(signal.SIGCONT)
        assert (ended(terminal.send("q")), restored(terminal)) == (0, True)


@pytest.mark.parametrize(
    ("words", "env"),
    [(["--ascii"], {}), ([], {"TERM": "linux"}), ([], {"LANG": "C"}), ([], {"LC_ALL": "en_US.ISO-8859-1"})],
)
def test_only_ascii_is_sent(words, env):
    with Terminal([*APP, *words], env=env) as terminal:
        terminal.wait_for("# points  :: truth")
        for keys, text in [
            ("3", "behind the best"),
            ("5", "10,000 experiments"),
            ("S é数 enter", "Saved as e??"),
            ("?", "The keys that the lab needs"),
        ]:
            terminal.send(keys).wait_for(text)
        assert terminal.output.isascii()


@pytest.mark.parametrize(("env", "allowed"), [({"TERM": "xterm"}, 16), ({"NO_COLOR": "1"}, 0)])
def test_fewer_colours(env, allowed):
    with Terminal(env=env) as terminal:
        terminal.wait_for("q Quit").send("5").wait_for("10,000 experiments").send("o").wait_for("New sketch")
        cells = [cell for line in terminal.screen.buffer.values() for cell in line.values()]
        colours = {cell.fg for cell in cells} | {cell.bg for cell in cells}
        assert b"8;5;" not in terminal.output
        assert b"8;2;" not in terminal.output
        assert len(colours) > 3 if allowed else (colours == {"default"} and any(cell.reverse for cell in cells))


def test_few_bytes_for_a_key_and_none_when_idle():
    with Terminal(size=(120, 40)) as terminal:
        terminal.wait_for("q Quit").settle(1, 1)
        assert 0 < terminal.press("right", 0.5)[0] < 200
        for keys, text in (("tab", "type a value"), ("escape :", "Clear the points")):
            terminal.send(keys).wait_for(text).settle(1, 1)
            assert terminal.settle(1.2, 1.2)[0] == 0


def test_the_differ_shows_what_textual_sent():
    generator, differ = random.Random(0), Differ()
    direct, reduced = pyte.Screen(30, 6), pyte.Screen(30, 6)
    differ.resize(30, 6)
    for _ in range(400):
        frame = ""
        for part in range(3 * generator.randint(1, 5)):
            if part % 3 == 0:
                frame += f"\x1b[{generator.randint(1, 6)};{generator.randint(1, 13)}H"
            codes = generator.choice(["1", "7", "4;31", "38;5;75;48;5;234", "1;97;44", "38;2;1;2;3"])
            frame += f"\x1b[{codes}m{''.join(generator.choices('ab ⠒', k=generator.randint(1, 6)))}\x1b[0m"
        differ.feed(frame)
        pyte.Stream(direct).feed(frame)
        pyte.Stream(reduced).feed(differ.take())
        assert visible(reduced) == visible(direct)


@pytest.mark.parametrize("ascii_only", [False, True])
def test_whole_lines_are_drawn_as_their_escape_sequences_are(ascii_only):
    generator, parsing, direct = random.Random(0), Differ(ascii_only), Differ(ascii_only)
    styles = {"a": "1", "b": "7", "c": "38;5;75;48;5;234", "d": ""}
    for differ in (parsing, direct):
        differ.resize(30, 6)
    for _ in range(200):
        row, roles = generator.randrange(6), generator.choices("abcd", k=4)
        line = [("".join(generator.choices("aab   ⠒λ─" * 4 + "漢\u0301", k=3)), role) for role in roles]
        parsing.feed(f"\x1b[{row + 1};1H" + "".join(f"\x1b[{styles[role]}m{text}" for text, role in line) + "\x1b[H")
        direct.feed_lines(Lines({row: line}, styles.get, (0, 0)))
        output = direct.take()
        assert output == parsing.take()
        assert output.isascii() or not ascii_only


@pytest.mark.parametrize("env", [{}, {"NO_COLOR": "1"}, {"TERM": "xterm"}, {"LANG": "C", "LC_ALL": "C"}])
def test_the_screen_after_many_small_updates_is_what_a_repaint_shows(env):
    with Terminal(env=env) as terminal:
        terminal.wait_for("q Quit")
        for keys in ("right + r", "g up up g", "tab 0.3 enter", "? escape r", "v + 3", "1 - r"):
            for key in keys.split():
                terminal.press(key, 0.05)
            terminal.settle(0.6, 0.6)
        terminal.text()
        before = visible(terminal.screen)
        terminal.send("\x0c").settle(0.3)
        terminal.text()
        assert visible(terminal.screen) == before


def visible(screen):
    cells = (screen.buffer[row][column] for row in range(screen.lines) for column in range(screen.columns))
    return [cell.bg if cell.data == " " and not (cell.reverse or cell.underscore) else cell for cell in cells]


def joined(pieces):
    return "".join({Kind.ESCAPE: "<esc>", Kind.PASTE: "<paste>"}.get(kind, "") + text for kind, text in pieces)


def test_input_reads_the_same_however_it_is_cut():
    raw = "é".encode() + b"\x1b[M \x96*\x1b[A\x1bq\x1b[200~a\r\nq\x1b[201~\x1bOB\x1b]11;rgb:0/0/0\x1b\\\x1b[M#\x96*"
    expected = "é\x1b[<0;118;10M\x1b[A<esc>q<paste>a\nq\x1bOB\x1b]11;rgb:0/0/0\x1b\\\x1b[<0;118;10m"
    for size in range(1, len(raw)):
        decoder = InputDecoder()
        assert joined(p for at in range(0, len(raw), size) for p in decoder.feed(raw[at : at + size], 0)) == expected


@pytest.mark.parametrize("sequence", [b"\x1b[A", b"\x1b[5~", b"\x1b[<0;10;5M", b"\x1b[200~q\x1b[201~", b"\x1bOA"])
def test_a_tail_that_comes_after_the_delay_is_never_typed(sequence):
    decoder = InputDecoder()
    pieces = decoder.feed(sequence[:1], 0) + decoder.give_up(0.25)
    pieces += [piece for at in range(1, len(sequence)) for piece in decoder.feed(sequence[at : at + 1], 1)]
    assert [piece.kind is Kind.TEXT for piece in pieces] == [False, False]


@pytest.mark.parametrize("key", ["[", "]", "O", "P", "a"])
def test_a_key_after_escape_is_still_that_key(key):
    decoder = InputDecoder()
    pieces = decoder.feed(b"\x1b", 0) + decoder.give_up(0.25) + decoder.feed(key.encode(), 0.5)
    assert joined(pieces + (decoder.give_up(1) if decoder.patience else [])) == f"<esc>{key}"


@pytest.mark.parametrize(
    ("sequence", "typed"),
    [
        *((f"{57399 + at};129;{ord(key)}", key) for at, key in enumerate("0123456789./*-+")),
        *((f"{57399 + at}", key) for at, key in enumerate("0123456789./*-+\r=,")),
        *((f"{code};2", "") for code in (*range(57358, 57364), *range(57428, 57455))),
        ("61;2;43", "+"),
        ("103;2", "G"),
        ("103;65;71", "G"),
        ("103;1:3", ""),
        ("13;2", "\r"),
        ("32;2;32", " "),
        ("0;;" + ":".join(["28201"] * 9), "温" * 9),
    ],
)
def test_a_key_of_the_kitty_protocol_is_what_other_terminals_send(sequence, typed):
    assert [piece.text for piece in InputDecoder().feed(f"\x1b[{sequence}u".encode(), 0)] == [typed]


def test_the_keypad_and_shift_in_the_app():
    with Terminal() as terminal:
        terminal.wait_for("q Quit").send("\x1b[57413;129;43u \x1b[57413;129;43u \x1b[57412;129;45u \x1b[57441;2u")
        terminal.wait_for("Degree  3").settle(0.3, 0.3)
        assert "does nothing" not in terminal.text()
        terminal.send("\x1b[99;5u")
        assert ended(terminal) == 0


@pytest.mark.skipif(not shutil.which("tmux"), reason="no tmux")
def test_the_link_is_measured_through_tmux_whose_setting_is_put_back():
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        tmux = ["tmux", "-u", "-S", f"{folder}/socket", "-f", os.devnull]
        try:
            with Terminal([*tmux, "new", f"{shlex.join(APP)}; echo Ended; sleep 60"], env={"TMUX": ""}) as terminal:
                terminal.wait_for("q Quit")
                assert b"\x1b[5n" not in terminal.output
                for _ in range(20):
                    if b"\x1b[5n" not in terminal.output:
                        terminal.press("r")
                assert b"\x1b[5n" in terminal.output
                terminal.send("\x1b[0n q").wait_for("Ended")
                assert not subprocess.run([*tmux, "show-options", "-p"], capture_output=True, check=True).stdout
        finally:
            subprocess.run([*tmux, "kill-server"], check=False)


@pytest.mark.parametrize("env", [{}, {"TEXTUAL_DISABLE_KITTY_KEY": "1"}])
def test_gaps_and_unknown_sequences_cost_no_text(env):
    with Terminal(env=env | {"ESCDELAY": "1500"}) as terminal:
        terminal.wait_for("q Quit").send("r n ab").wait_for("│ ab")
        for part in (
            b"\x1b",
            b"[D",
            b"\x1b[?62;4c",
            b"\x1b[99;99;99~",
            b"\x1b[1;",
            b"9Z",
            b"\x1b",
            b"[200~1\r2\x1b[201~",
        ):
            os.write(terminal.fd, part)
            time.sleep(0.4 if part == b"\x1b" else 0.07)
        terminal.send("enter").wait_for("Added").send("escape q")
        assert ended(terminal) == 0
    assert ([note.remark for note in notebook.read_all()[0]], saved_seed()) == (["a1\n2b"], 2)


def paste(terminal, text):
    os.write(terminal.fd, f"\x1b[200~{text}\x1b[201~".encode())
    return terminal


def test_a_paste_is_taken_whole():
    with Terminal() as terminal:
        paste(terminal.wait_for("q Quit").send("p"), "0,0\r0.2,1\r0.5,0\r1,1\r").send("enter").wait_for("true degree 3")
        paste(terminal, "x\ty\r\n0\t0,5\r\n0,5\t2\r\n").wait_for("0,0.5 0.5,2").send("enter").wait_for("true degree 1")
        paste(terminal, "t\tv\n1\t2\n2\t4\n3\t6\n4\t8").wait_for("v against t, n 4")


def test_what_is_half_typed_outlasts_the_link():
    for keys, text in (("n half", "│ half"), ("p 0,0.125", "0,0.125")):
        with Terminal() as terminal:
            terminal.wait_for("q Quit").send(keys).wait_for(text).hang_up()
            terminal.process.wait(20)
        with Terminal() as terminal:
            terminal.wait_for("q Quit").send(keys[0]).wait_for(text)


def test_a_confirmed_note_outlasts_the_link_on_a_slow_disk():
    slow = "import os, time; os.fsync = lambda _: time.sleep(2.5); " + START
    with Terminal([sys.executable, "-c", slow]) as terminal:
        terminal.wait_for("q Quit").send("n kept enter").wait_for("Noting").hang_up()
        terminal.process.wait(30)
    assert [note.remark for note in notebook.read_all()[0]] == ["kept"]


def test_ctrl_z_undoes_where_no_shell_could_resume():
    with Terminal(env={"NO_COLOR": "", "TERM": "vte-256color"}) as terminal:
        terminal.wait_for("◆ points").send("r ctrl+z").wait_for("Undone")
        assert b"38;5;" in terminal.output


def test_frames_wait_for_a_slow_link_and_not_for_a_fast_one():
    def last_arrival(rate, trip):
        """Of frames of 1,000 bytes, offered 30 times a second for 3 s; and how many were sent."""
        pacer, arrivals, owed = Pacer(), [-1.0], False
        pacer.framed(bytes(1000), -2), pacer.answered(-1)
        for tick in range(1000):
            now = tick / 90
            for _ in range(sum(now - 1 / 90 < arrival + trip <= now for arrival in arrivals)):
                pacer.answered(now)
            if (owed := owed or (tick % 3 == 0 and now < 3)) and pacer.allows(now):
                arrivals.append(max(now, arrivals[-1]) + len(pacer.framed(bytes(1000), now)) / rate)
                owed = False
        return arrivals[-1], len(arrivals) - 1

    assert last_arrival(2000, 0.05)[0] < 3 + 1.2
    assert last_arrival(10**6, 0.1)[1] > 70


@pytest.mark.parametrize("size", [600, 950, 1500])
def test_a_quick_answer_lets_a_held_key_draw_whole_frames(size):
    pacer = Pacer()
    pacer.framed(bytes(size), 0), pacer.answered(0.01)
    for now in (0.03, 0.06, 0.09):
        pacer.key_came(now)
    assert not pacer.can_only_hint(0.1)
