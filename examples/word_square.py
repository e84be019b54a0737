"""Fill a 4×4 square with eight different words, four across and four down.

A word colors its cells with its letters, and crossing words must agree on the color.
"""

import dlx

N = 4
WORDS = """
    able acid area bake ball best cake card cork dear east iron knee lack lady lake lane lead
    limb mere near nest oral rare read rear rest salt sand tale team tide wall wave yard
"""
words = WORDS.split()

slots = {("across", r): [(r, c) for c in range(N)] for r in range(N)}
slots |= {("down", c): [(r, c) for r in range(N)] for c in range(N)}
options = {
    (slot, word): [slot, word, *map(dlx.Colored, cells, word)]
    for slot, cells in slots.items()
    for word in words
}
cells = [(r, c) for r in range(N) for c in range(N)]
# As a secondary item without a color, a word is used at most once.
problem = dlx.Problem(options, secondary=cells + words)

for (direction, _), word in problem.solve():
    if direction == "across":
        print(*word.upper())
