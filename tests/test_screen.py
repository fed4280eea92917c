"""How text is fitted to the screen."""

import fcntl
import os
import pty
import struct
import subprocess
import termios

from guard import run
from support import RERAIL, rerail


def test_a_wide_terminal_shows_the_whole_command():
    run("--", "true", "data.root=/datasets/imagenet", "model.optimizer.lr=0.05")
    terminal, inner = pty.openpty()
    fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("4H", 24, 160, 0, 0))
    subprocess.run([RERAIL, "runs"], stdout=inner, check=True)
    os.close(inner)
    with open(terminal, "rb") as screen:
        assert screen.readline() and b"lr=0.05" in screen.readline()
    assert "lr=0.05" not in rerail("runs").stdout


def test_a_path_wider_than_the_screen_can_still_be_copied(tmp_path):
    store = tmp_path / ("records-of-this-group-" * 5)
    done = run("--dir", store, "--", "sh", "-c", "exit 3")
    (record,) = store.glob("2*")
    assert str(record) in done.stderr.split()
