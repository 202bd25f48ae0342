"""The layers of a game file, outermost first: envelope, DCX, binder, PARAM; and CSV."""
