"""The block loops: the part of a tick that threads share, and where most shots stay.

Nothing here writes outside its own block. Each loop is free of branches, so that it vectorises:
`&`, `|` and `choose` stand for `and`, `or` and `if`, and always work out both sides.
"""
