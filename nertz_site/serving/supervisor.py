"""Full mode: keeps web processes, workers and beat running until told to stop."""

import logging
import signal
import socket
import subprocess
import sys
import time

STOP_SECONDS = 10
# A child that dies younger than this is failing at start-up, and each restart waits twice as long as the last.
STEADY_SECONDS = 10
LONGEST_PAUSE_SECONDS = 30

logger = logging.getLogger(__name__)


class Child:
    def __init__(self, role: str, *arguments: str, fds: tuple[int, ...] = ()) -> None:
        self.role = role
        self.arguments = arguments
        self.fds = fds
        self.pause = 0.0
        self.start()

    def start(self) -> None:
        self.started_at = time.monotonic()
        self.restart_at: float | None = None
        # -P keeps the current folder off the import path. In a group of its own, a child does not hear Ctrl+C,
        # which Celery would take together with our SIGTERM as an order to drop its work. A session of its own would
        # do that too, but Linux shares the CPU out by session, whatever `nice` says.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "nertz_site.serving.child", self.role, *self.arguments],
            stdin=subprocess.PIPE,
            pass_fds=self.fds,
            process_group=0,
        )

    def keep_alive(self) -> None:
        now = time.monotonic()
        if self.restart_at is not None:
            if now >= self.restart_at:
                self.start()
        elif (status := self.process.poll()) is not None:
            was_steady = now - self.started_at > STEADY_SECONDS
            self.pause = 0 if was_steady else min(2 * self.pause or 0.5, LONGEST_PAUSE_SECONDS)
            self.restart_at = now + self.pause
            logger.error("The %s process ended with status %s. It restarts in %g s.", self.role, status, self.pause)

    def wait_or_kill(self, deadline: float) -> None:
        try:
            self.process.wait(deadline - time.monotonic())
        except subprocess.TimeoutExpired:
            logger.error("The %s process did not stop within %s s, and is killed.", self.role, STOP_SECONDS)
            self.process.kill()
            self.process.wait()


def supervise(listener: socket.socket, server: str, web: int, workers: int) -> None:
    """Returns after SIGINT or SIGTERM, once every child has ended."""
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, frame: signals.append(received))

    fd = listener.fileno()
    children = [Child("web", server, str(fd), fds=(fd,)) for _ in range(web)]
    if workers:
        children += [Child("worker") for _ in range(workers)] + [Child("beat")]
    while not signals:
        for child in children:
            child.keep_alive()
        time.sleep(0.1)

    for child in children:
        child.process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for child in children:
        child.wait_or_kill(deadline)
