"""Short ways to make the mods that the studies are tested on."""

import numpy as np

from arcshot import souls

DART = {"numShoot": 1, "life": 1, "initVellocity": 20, "maxVellocity": 20, "hitRadius": 0.1}
GHOST = {"isPenetrate": 1, "isPenetrateMap": 1}


def darts(rows, game="bb", **more):
    """A source whose rows are plain darts, but for the fields given."""
    return souls.build(game, {row_id: DART | fields for row_id, fields in rows.items()}, **more)


def edited(source, rows, table="Bullet"):
    mod = source.copy()
    for row_id, fields in rows.items():
        for field, value in fields.items():
            mod.table(table)[row_id][field] = value
    return mod


def with_copy(source, original, new_id, table="Bullet", name=None):
    mod = source.copy()
    rows = mod.table(table)
    rows.add_rows([new_id], rows.data[[rows[original].index]], [name])
    return mod


def without(source, row_id, table="Bullet"):
    mod = source.copy()
    mod.table(table).keep_rows(np.flatnonzero(mod.table(table).ids != row_id))
    return mod


def spoilt(source, row_ids, field, table="Bullet"):
    """With a NaN, which editing refuses."""
    mod = source.copy()
    rows = mod.table(table)
    places = rows.index_of(row_ids)
    data = rows.data[places]
    rows.field(field).write(data, slice(None), np.nan)
    rows.write_rows(places, data)
    return mod
