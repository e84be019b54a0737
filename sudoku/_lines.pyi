__test__: dict[str, str]

def lines_of(
    cells: bytes | bytearray, status: bytes | bytearray, side: int, symbols: str
) -> str: ...
