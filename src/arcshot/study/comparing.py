"""What the studies of two or more files share."""

from arcshot.errors import InputError
from arcshot.souls import Source


def require_same_game(first: Source, *others: Source) -> None:
    for other in others:
        if other.game != first.game:
            raise InputError(
                f"{first.path or 'one source'} is from {first.game.title} and "
                f"{other.path or 'another'} from {other.game.title}; give files of one game."
            )
