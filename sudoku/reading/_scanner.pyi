def scan_lines(
    buffer: bytes,
    offset: int,
    delimiter: int,
    column: int,
    side: int,
    table: bytes,
    needs_blank: bool,
) -> tuple[bytearray, int]: ...
