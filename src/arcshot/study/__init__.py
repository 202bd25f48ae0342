"""Questions about projectiles, answered as plain data. Import each from its own module."""
