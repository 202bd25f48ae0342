"""Kinds, worlds and events. Knows no game and no game file."""
