from sudoku.notation.spec import Spec

__all__ = ["plain_row"]

def plain_row(text: str, spec: Spec) -> tuple[list[str], int] | None: ...
