"""Bytes from a file or a pipe, gunzipped if need be, through a buffer of bounded size."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import chain
from time import monotonic
from typing import IO

from sudoku.errors import Malformed

CHUNK = 82 << 15  # 32,768 lines of 9x9
MAX_LINE = 1 << 20
# One puzzle repeated shrinks about 400 times; deflate's own limit is 1,032.
MAX_INFLATION = 600
_PAUSE_SECONDS = 0.02
_GZIP_MAGIC = b"\x1f\x8b"
_LINE_END = re.compile(rb"\r\n?|\n")


class Source:
    """`buffer[offset:]` has arrived and is unread, and begins on line number `line`."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.buffer = b""
        self.offset = 0
        self.line = 1
        self.ended = False
        self._chunks = _contents(stream)

    def fill(self) -> bool:
        """Wait for more bytes. False if the input has ended, or its writer has paused."""
        chunk = next(self._chunks, None)
        self.ended = chunk is None
        if chunk:
            # A CR that ended the last chunk has been taken for the whole line end.
            split_crlf = self.buffer[self.offset - 1 :] == b"\r" and chunk[:1] == b"\n"
            self.buffer = self.buffer[self.offset :] + chunk
            self.offset = int(split_crlf and self.offset > 0)
        return bool(chunk)

    def head(self) -> bytes:
        """The beginning of the input, after any byte order mark. It stays unread."""
        while (
            not self.ended and len(self.buffer) < 64 and not _LINE_END.search(self.buffer.lstrip())
        ):
            self.fill()
        if self.buffer.startswith(BOM_UTF8):
            self.offset = len(BOM_UTF8)
        head = self.buffer[self.offset : 1024]
        if head[:16].count(0) > 4:
            raise Malformed("this is not UTF-8 text (save a spreadsheet as CSV)")
        return head

    def has_line(self) -> bool:
        """Wait for a whole line. False if the input has ended, or its writer has paused."""
        while not _LINE_END.search(self.buffer, self.offset, self.offset + MAX_LINE + 1):
            if len(self.buffer) - self.offset > MAX_LINE:
                raise Malformed(f"the line is longer than {MAX_LINE:,} bytes")
            if not self.fill():
                return self.ended and self.offset < len(self.buffer)
        return True

    def take_line(self) -> str:
        """The line that `has_line` found, without its end."""
        found = _LINE_END.search(self.buffer, self.offset)
        end, after = found.span() if found else (len(self.buffer),) * 2
        text = self.buffer[self.offset : end].decode("utf-8-sig", "replace")
        self.offset = after
        self.line += 1
        return text

    def rest(self) -> Iterator[bytes]:
        """All that is unread, chunk by chunk."""
        return filter(None, chain([self.buffer[self.offset :]], self._chunks))


def _contents(stream: IO[bytes]) -> Iterator[bytes]:
    """Chunks of the stream, or of what it is the gzip of. An empty chunk marks a pause."""
    is_file = stream.seekable() and not stream.isatty()
    chunks = iter(lambda: stream.read(CHUNK), b"") if is_file else _arrivals(stream)
    first = b""
    for chunk in chunks:
        first += chunk
        if len(first) >= len(_GZIP_MAGIC):
            break
    chunks = chain([first], chunks)
    yield from _inflated(chunks) if first.startswith(_GZIP_MAGIC) else chunks


def _arrivals(pipe: IO[bytes]) -> Iterator[bytes]:
    """What a pipe delivers, gathered into large chunks for as long as the writer keeps up."""
    read = getattr(pipe, "read1", pipe.read)
    gathered = bytearray()
    due = 0.0
    while piece := read(CHUNK - len(gathered)):
        due = due if gathered else monotonic() + _PAUSE_SECONDS
        gathered += piece
        paused = not _delivers_soon(pipe)
        if paused or len(gathered) == CHUNK or monotonic() > due:
            yield bytes(gathered)
            gathered.clear()
        if paused:
            yield b""
    yield bytes(gathered)


def _delivers_soon(pipe: IO[bytes]) -> bool:
    from selectors import EVENT_READ, DefaultSelector

    with DefaultSelector() as selector:
        try:
            selector.register(pipe, EVENT_READ)
        except (OSError, ValueError):  # a stream with no descriptor to watch
            return True
        return bool(selector.select(_PAUSE_SECONDS))


def _inflated(chunks: Iterator[bytes]) -> Iterator[bytes]:
    # gzip.GzipFile would block until it had a full block, and cannot pass on a pause.
    import zlib

    member = zlib.decompressobj(wbits=31)
    for chunk in chunks:
        if not chunk:
            yield chunk
        for start in range(0, len(chunk), 1 << 18):
            packed, more = chunk[start : start + (1 << 18)], True
            while packed or (more and not member.eof):
                if member.eof:
                    member = zlib.decompressobj(wbits=31)
                try:
                    plain = member.decompress(packed, CHUNK)
                except zlib.error as error:
                    raise Malformed(f"the gzip data is damaged ({error})") from None
                left = member.unused_data if member.eof else member.unconsumed_tail
                if len(plain) > max(MAX_LINE, MAX_INFLATION * (len(packed) - len(left))):
                    raise Malformed(f"the gzip data expands more than {MAX_INFLATION} times")
                packed, more = left, len(plain) == CHUNK
                if plain:
                    yield plain
    if not member.eof:
        raise Malformed("the gzip data is cut short")
