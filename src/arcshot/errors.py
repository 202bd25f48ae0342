"""The error that bad input raises, everywhere."""


class InputError(ValueError):
    """Input that cannot be used. The message is one sentence that names the cause and the fix."""
