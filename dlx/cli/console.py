"""What the `dlx` and `sudoku` commands share: parsing, output, progress and exit statuses."""

from __future__ import annotations

import argparse
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from enum import IntEnum
from typing import IO, TYPE_CHECKING, Any, NoReturn, TextIO, cast

import dlx
from dlx.cli.streams import abandon_stdout, columns_of, is_closed_pipe, write_as_to_files

if TYPE_CHECKING:
    from tqdm import tqdm

# In seconds: output seems immediate, a short run draws no bar, and the bar's figures can be read.
_FLUSH_INTERVAL = 0.05
_BAR_DELAY = 0.5
_BAR_INTERVAL = 0.1
_FILE_FLAGS = ("output", "plot", "checkpoint")  # those that name a file to write


class Exit(IntEnum):
    """Exit statuses. A run that meets several ends with the highest."""

    ANSWERED = 0
    NO_SOLUTION = 1
    BAD_INPUT = 2
    TIMEOUT = 3
    INTERRUPTED = 130
    CLOSED_PIPE = 141


class Console:
    """One run's output, complaints, progress bar and exit status."""

    def __init__(self, program: str) -> None:
        self.program = program
        self.status = Exit.ANSWERED
        self.stream: IO[str] = sys.stdout
        self._flushed = 0.0
        self._bar: tqdm[NoReturn] | None = None
        self._bar_visible = False
        self._bar_due = time.monotonic() + _BAR_DELAY if columns_of(sys.stderr) else float("inf")

    def write(self, text: str) -> None:
        if self._bar_visible and self.stream.isatty():
            self._hide_bar()
        self.stream.write(text)
        if time.monotonic() > self._flushed + _FLUSH_INTERVAL:
            self.flush()

    @property
    def buffer(self) -> IO[bytes]:
        """The output, for a binary format."""
        return cast(TextIO, self.stream).buffer

    def flush(self) -> None:
        self.stream.flush()
        self._flushed = time.monotonic()

    def complain(self, reasons: str, status: Exit) -> None:
        """Print one or more lines on stderr, after any output so far."""
        self.status = max(self.status, status)
        self._hide_bar()
        self.flush()
        print(reasons, file=sys.stderr)

    @contextmanager
    def writing_to(self, path: str | None) -> Iterator[None]:
        """Send the block's output to `path`, which is replaced only if the block completes.

        A name that ends in .gz gets gzip data.
        """
        if path is None or path == "-":
            yield
            return
        from dlx.support.files import output_file

        try:
            with output_file(path) as self.stream:
                yield
        finally:
            self.stream = sys.stdout

    def show_progress(self, fraction: float | None, note: str) -> None:
        """Draw the bar, if stderr is a terminal and the work has proved long."""
        if time.monotonic() < self._bar_due:
            return
        self._bar_due = time.monotonic() + _BAR_INTERVAL
        done = round(min(fraction or 0.0, 1.0), 9)  # any less leaves the time unknown
        if self._bar is None or done < self._bar.n:  # new work needs a new estimate of its pace
            self.close()
            self._bar = _bar_from(done)
        shape = "{percentage:5.1f}%|{bar}| {remaining} left, {desc}"
        self._bar.bar_format = "{desc}" if fraction is None else shape
        self._bar.n = done
        self._bar.set_description_str(note)
        self._bar_visible = True

    def follow_search(self, progress: dlx.Progress) -> None:
        """The `progress=` of a search. It also lets out solutions that wait in the buffer."""
        self.flush()
        if progress.bound is None:
            self.show_progress(progress.fraction, f"{progress.solutions:,} found")
        else:
            self.show_progress(None, standing(progress.best, progress.bound))

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def _hide_bar(self) -> None:
        if self._bar is not None and self._bar_visible:
            self._bar.clear()
            self._bar_visible = False


def standing(best: float | None, bound: float) -> str:
    """How a search for least cost stands. The gap is a share of the larger of the two in size."""
    if best is None:
        return f"no solution yet, bound {bound}"
    from fractions import Fraction  # costs may be beyond floats

    gap = (Fraction(best) - Fraction(bound)) / Fraction(max(abs(best), abs(bound)) or 1)
    return f"best cost {best}, bound {bound}, gap {float(gap):.2%}"


def _bar_from(fraction: float) -> tqdm[NoReturn]:
    from tqdm import tqdm

    # Room for the terminal's echo of Ctrl-C, which would wrap and leave the bar behind.
    width = (columns_of(sys.stderr) or 80) - 4
    return tqdm(total=1, initial=fraction, leave=False, ncols=width, nrows=24, bar_format=" ")


class _Parser(argparse.ArgumentParser):
    """It keeps its arguments in groups. argparse would try any other on a help formatter, whose
    imports take 10 ms."""

    def __init__(self, prog: str, description: str | None = None, **others: Any) -> None:
        super().__init__(prog, description=description, add_help=False, **others)
        self.operands = self.add_argument_group("positional arguments")
        self.flags = self.add_argument_group("options")
        self.add_argument("-h", "--help", action="help", help="show this help message and exit")

    def add_argument(self, *names: str, **keywords: Any) -> argparse.Action:
        group = self.flags if names[0].startswith("-") else self.operands
        return group.add_argument(*names, **keywords)

    def add_mutually_exclusive_group(self, **keywords: Any) -> Any:
        return self.flags.add_mutually_exclusive_group(**keywords)


Action = Callable[[argparse.Namespace, Console], None]
# A command adds its arguments to a parser and returns its action. Its docstring is its help.
Command = Callable[[argparse.ArgumentParser], Action]


def exit_status_of(
    program: str, summary: str, commands: Mapping[str, Command], argv: Sequence[str] | None
) -> int:
    """Run the command that `argv` names, and turn whatever ends it into an exit status."""
    if argv is None:  # else the streams are those of a host program
        write_as_to_files()
    status = _status_of(program, summary, commands, sys.argv[1:] if argv is None else argv)
    # Python would wait at exit for an abandoned call of HiGHS, which may take seconds.
    background = sys.modules.get("dlx.engines.background")
    if argv is None and background is not None and background.is_busy():
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(status)
    return status


def _status_of(
    program: str, summary: str, commands: Mapping[str, Command], argv: Sequence[str]
) -> int:
    console = Console(program)
    digit_limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        action, args = _parsed(program, summary, commands, argv)
        writes_files = any(getattr(args, flag, None) for flag in _FILE_FLAGS)
        with _tidy_on_termination(console) if writes_files else nullcontext():
            _run(action, args, console)
        return int(console.status)
    except SystemExit as usage:
        return int(usage.code or 0)
    except KeyboardInterrupt:
        return int(Exit.INTERRUPTED)
    except OSError as error:  # from writing to stdout
        abandon_stdout()
        if is_closed_pipe(error):
            return int(Exit.INTERRUPTED if console.status == Exit.INTERRUPTED else Exit.CLOSED_PIPE)
        print(f"{program}: {error.strerror}", file=sys.stderr)
        return int(Exit.BAD_INPUT)
    finally:
        console.close()
        sys.set_int_max_str_digits(digit_limit)


@contextmanager
def _tidy_on_termination(console: Console) -> Iterator[None]:
    """Signals that end the process still do, but only once unfinished files are removed."""
    import signal

    from dlx.support.files import discard_drafts

    def end(number: int, frame: object) -> None:
        # It raises nothing: an exception is lost if the signal arrives in an import or a finalizer.
        try:
            discard_drafts()
            console.close()
        finally:
            if sys.platform == "win32":  # where a raised signal gives 3, the status of a timeout
                os._exit(Exit.INTERRUPTED)
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    if sys.platform == "win32":
        fatal = signal.SIGTERM, signal.SIGBREAK
    else:
        fatal = signal.SIGTERM, signal.SIGHUP
    # A signal that is ignored, as under nohup, or that a host program handles is left alone.
    handled = [n for n in fatal if signal.getsignal(n) == signal.SIG_DFL]
    try:
        for number in handled:
            signal.signal(number, end)
    except ValueError:  # not the main thread
        handled = []
    try:
        yield
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)


def _parsed(
    program: str, summary: str, commands: Mapping[str, Command], argv: Sequence[str]
) -> tuple[Action, argparse.Namespace]:
    """Only the chosen command's parser is built, which keeps start-up short."""
    if not argv or argv[0] not in commands:
        parser = _Parser(program, description=summary)
        version = f"{program} {dlx.__version__} ({dlx.cpu_build})"
        parser.add_argument("--version", action="version", version=version)
        choices = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
        for name, command in commands.items():
            choices.add_parser(name, help=command.__doc__)
        parser.parse_args(argv)
        parser.error("the command comes first")
    command = commands[argv[0]]
    parser = _Parser(f"{program} {argv[0]}", description=command.__doc__)
    return command(parser), parser.parse_args(argv[1:])


def _run(action: Action, args: argparse.Namespace, console: Console) -> None:
    try:
        action(args, console)
    except KeyboardInterrupt:
        console.status = Exit.INTERRUPTED
    except dlx.SearchTimeout as error:
        console.complain(f"{console.program}: {error}", Exit.TIMEOUT)
    except (OSError, ValueError, ImportError, MemoryError) as error:
        if is_closed_pipe(error):
            raise
        console.complain(f"{console.program}: {reason_for(error)}", Exit.BAD_INPUT)
    console.flush()


def reason_for(error: BaseException) -> str:
    # Windows reports a folder as a lack of permission, and a missing file in several ways.
    if isinstance(error, PermissionError) and os.path.isdir(error.filename or ""):
        return f"{error.filename}: Is a directory"
    if isinstance(error, FileNotFoundError) and error.filename:
        return f"{error.filename}: No such file or directory"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return "out of memory" if isinstance(error, MemoryError) else str(error)
