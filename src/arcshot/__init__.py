"""A projectile engine and workbench."""
