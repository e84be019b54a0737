"""How one puzzle is written, whether it is given to `Grid` or stands in a file.

From the bottom up: `symbols` are the alphabets, `spec` what the caller says, and `variant` what is
recorded with a puzzle. `cells` and `arrays` turn cells into values. `words` and `rows` tell cells
from other text, `lines` finds the puzzle on one line, and `blocks` those written over several.
Both hand links and killer strings to `foreign`.
"""
