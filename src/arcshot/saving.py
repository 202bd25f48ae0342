"""Writing files so that a kill or a full disk loses nothing."""

import os
import shutil
from itertools import count
from pathlib import Path

from arcshot.errors import InputError


def _in_the_way(path: Path) -> InputError:
    return InputError(f"{path} already exists; choose another name, or pass --force to replace it.")


def require_absent(path: Path) -> None:
    """Refuse early, before slow work, what `write_file` would refuse at the end."""
    if os.path.lexists(path):
        raise _in_the_way(path)


def write_file(path: Path, data: bytes, *, overwrite: bool = False) -> None:
    """Write all of `data` or none of it. An existing file is replaced only with `overwrite`."""
    if not overwrite:
        require_absent(path)
    target = path.resolve()  # a link to the game's file must stay a link
    if target.exists() and not target.is_file():
        raise InputError(f"{path} is not an ordinary file; name a file to write.")
    draft = target.with_name(f".arcshot-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if overwrite and target.exists():
            shutil.copymode(target, draft)
        else:
            target.touch(exist_ok=False)  # claims the name, should another writer be racing us
        draft.replace(target)
    except FileExistsError:
        raise _in_the_way(path) from None
    except OSError as error:
        raise InputError(f"{path} was not written: {error.strerror}.") from None
    finally:
        if draft.exists():
            draft.unlink()


def write_with_backup(path: Path, data: bytes) -> Path:
    """Replace a file, after copying it to the first free name of NAME.bak, NAME.2.bak, ..."""
    names = (f"{path.name}{f'.{number}' if number > 1 else ''}.bak" for number in count(1))
    backup = next(free for free in map(path.with_name, names) if not os.path.lexists(free))
    write_file(backup, path.read_bytes())
    shutil.copymode(path, backup)
    write_file(path, data, overwrite=True)
    return backup
