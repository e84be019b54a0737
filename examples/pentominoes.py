"""Fill a 6×10 box with the twelve pentominoes, and draw the result.

An item for each piece says that it is used once; an item for each cell, that it is covered once.
"""

from itertools import product

import dlx

HEIGHT, WIDTH = 6, 10
PIECES = """
.FF IIIII LLLL NNN. PPP TTT U.U VVV W.. .X. YYYY ZZ.
FF. ..... L... ..NN PP. .T. UUU V.. WW. XXX .Y.. .Z.
.F. ..... .... .... ... .T. ... V.. .WW .X. .... .ZZ
"""
BOARD = set(product(range(HEIGHT), range(WIDTH)))


def placements(piece):
    """The cells of every way to turn, flip and shift the piece on the board."""
    rows = PIECES.splitlines()
    shape = [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == piece]
    found = set()
    for cells in shape, [(c, r) for r, c in shape]:
        r0, c0 = cells[0]
        for (row, column), down, right in product(BOARD, (1, -1), (1, -1)):
            moved = {(row + down * (r - r0), column + right * (c - c0)) for r, c in cells}
            if moved <= BOARD:
                found.add(tuple(sorted(moved)))
    return sorted(found)


def drawing(piece_at):
    """Walls between the cells of different pieces."""
    lines = []
    for r in range(HEIGHT + 1):
        line = ""
        for c in range(WIDTH + 1):
            nw, ne, sw, se = (piece_at.get((r - i, c - j)) for i in (1, 0) for j in (1, 0))
            walls = (nw != ne) + 2 * (ne != se) + 4 * (sw != se) + 8 * (nw != sw)
            line += " ╵╶└╷│┌├╴┘─┴┐┤┬┼"[walls] + 3 * ("─" if ne != se else " ")
        lines.append(line.rstrip())
    return "\n".join(lines)


options = [(piece, *cells) for piece in "FILNPTUVWXYZ" for cells in placements(piece)]
solution = [options[label] for label in dlx.Problem(options).solve()]
print(drawing({cell: piece for piece, *cells in solution for cell in cells}))
