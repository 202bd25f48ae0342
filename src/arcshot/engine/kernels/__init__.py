"""The compiled half of the engine. `entry.perform` is its only door; `tick` is the overview."""
