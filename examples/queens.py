"""Place eight queens so that none attacks another.

Each row and column holds exactly one queen. A diagonal holds at most one, so it is secondary.
"""

import dlx

N = 8

options = {
    (r, c): [("row", r), ("column", c), ("/", r + c), ("\\", r - c)]
    for r in range(N)
    for c in range(N)
}
lines = [(kind, i) for kind in ("row", "column") for i in range(N)]
diagonals = [("/", i) for i in range(2 * N - 1)] + [("\\", i) for i in range(1 - N, N)]
problem = dlx.Problem(options, primary=lines, secondary=diagonals)

queens = problem.solve()
for r in range(N):
    print(*("Q" if (r, c) in queens else "." for c in range(N)))
print(problem.count(), "solutions")
print(problem.restrict(include=[(0, 0)]).count(), "with a queen in the top left corner")
