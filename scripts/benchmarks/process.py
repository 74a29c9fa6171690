"""Runs other programs and names the two ways in which that goes wrong."""

import os
import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

Command = Sequence[str | Path]
Environment = Mapping[str, str]

QUOTED_LINES = 12
# Seconds after which a program counts as hung.
PREPARATION_LIMIT = 180
TIMING_LIMIT = 20


class Unavailable(Exception):
    """This machine lacks something, so a part of the benchmark is skipped."""


class Failed(Exception):
    """Something that should have worked did not, so the benchmark fails."""


def failure(command: Command, status: int, messages: str) -> Failed:
    last_lines = messages.strip().splitlines()[-QUOTED_LINES:]
    return Failed("\n".join([f"exit status {status} from {shlex.join(map(str, command))}", *last_lines]))


def run(
    command: Command,
    environment: Environment | None = None,
    limit: float = PREPARATION_LIMIT,
    statuses: Sequence[int] = (0,),
) -> str:
    """Returns the command's standard output. `environment` adds to this process's own."""
    try:
        finished = subprocess.run(
            command,
            env={**os.environ, **(environment or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=limit,
        )
    except subprocess.TimeoutExpired as error:
        raise Failed(f"{command[0]} did not end within {limit} s") from error
    except OSError as error:
        raise Failed(f"cannot start {command[0]}: {error.strerror}") from error
    if finished.returncode not in statuses:
        raise failure(command, finished.returncode, finished.stdout + finished.stderr)
    return finished.stdout


def announce(activity: str) -> None:
    print(f"bench: {activity}", file=sys.stderr, flush=True)
