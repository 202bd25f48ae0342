"""Questions about projectiles, answered as plain data."""
