"""A bullet-hell boss fight. Needs `pip install pygame-ce`.

Arrows or WASD move, Shift slows, Space parries, R restarts and F5 reloads the kinds.
"""

import argparse
import itertools
import time
from pathlib import Path

import numpy as np
import pygame

import arcshot

KINDS = Path(__file__).with_suffix(".toml")
SIZE = np.array([1000, 760])
HZ = 60
PLAYERS, BOSSES = 1, 2  # teams
BOSS_HEALTH, BOSS_RADIUS = 6000, 26
PLAYER_SPEED, GRAZE_RADIUS = 220, 18
PARRY_RADIUS, PARRY_TICKS = 70, 90
MERCY_TICKS = 120
BACKGROUND = "#0d0b18"


class Fight:
    """The rules. The world's y points down here, as the screen's does; only gravity would care."""

    def __init__(self, lives=5):
        self.world = world = arcshot.World(arcshot.load_kinds(KINDS), HZ, dimensions=2)
        world.set_bounds((0, 0), SIZE)
        self.place, self.boss_place = SIZE * (0.5, 0.9), SIZE * (0.5, 0.45)
        (self.boss,) = world.add_actors(self.boss_place, BOSS_RADIUS, team=BOSSES)
        self.player, self.aura = world.add_actors(
            self.place, [2, GRAZE_RADIUS], team=PLAYERS, sensor=[False, True]
        )
        self.lives, self.boss_health = lives, BOSS_HEALTH
        self.grazes = self.parried = self.parry_ready = self.safe_until = 0

    @property
    def over(self):
        return self.lives <= 0 or self.boss_health <= 0

    def bloom(self, wave):
        """A ring of petals with gaps to slip through, fired in one call."""
        angles = np.linspace(0, 2 * np.pi, 3000, endpoint=False)
        angles = angles[np.cos(9 * angles + 2 * wave) < 0.6]
        self.world.fire(
            "thorn" if wave % 2 else "petal",
            self.boss_place,
            np.column_stack([np.cos(angles), np.sin(angles)]),
            speed=40 + 3 * np.cos(9 * angles + 2 * wave) + 0.4 * (np.arange(len(angles)) % 5),
            shooter=self.boss,
        )

    def attack(self):
        world, tick = self.world, self.world.tick
        if tick % 60 == 0:
            self.bloom(tick // 60)
        for kind, period in (("pellet", 170), ("chaser", 260)):
            if tick % period == 90:
                world.fire(kind, self.boss_place, (0, 1), shooter=self.boss, target=self.player)
        if tick % 8 == 0:
            world.fire("dart", self.place, (0, -1), shooter=self.player, target=self.boss)

    def parry(self):
        world = self.world
        self.parry_ready = world.tick + PARRY_TICKS
        near = world.shots_within(self.place, PARRY_RADIUS)
        rows = np.searchsorted(world.ids, near)
        own = [world.kind_names.index(name) for name in ("dart", "returned")]
        hostile = ~np.isin(world.kind_indexes[rows], own)
        world.change_shots(
            near[hostile],
            kind="returned",
            directions=-world.velocities[rows[hostile]],
            shooter=self.player,
            target=self.boss,
        )
        self.parried += hostile.sum()

    def step(self, move, parrying):
        world = self.world
        self.place = np.clip(self.place + np.multiply(move, PLAYER_SPEED / HZ), 0, SIZE)
        world.move_actors([self.player, self.aura], self.place)
        self.attack()
        if parrying and world.tick >= self.parry_ready:
            self.parry()
        events = world.step()
        hits = events.hits
        self.grazes += len(events.grazes)
        self.boss_health -= hits["damage"][hits["actor"] == self.boss].sum()
        if world.tick >= self.safe_until and (hits["actor"] == self.player).any():
            self.lives, self.safe_until = self.lives - 1, world.tick + MERCY_TICKS


def sprite_of(kind):
    radius, color = round(kind.radius), pygame.Color(f"#{kind.color:06x}")
    sprite = pygame.Surface((2 * radius, 2 * radius))
    pygame.draw.circle(sprite, color, (radius, radius), radius)
    pygame.draw.circle(sprite, color.lerp("white", 0.7), (radius, radius), radius // 3)
    sprite.set_colorkey("black", pygame.RLEACCEL)
    return sprite


class View:
    def __init__(self):
        self.screen = pygame.display.set_mode(SIZE.tolist())
        self.font = pygame.Font(None, 26)
        self.sprites = []

    def use_kinds(self, kinds):
        self.sprites = [sprite_of(kind) for kind in kinds.values()]

    def draw_shots(self, world):
        corners, looks = (world.positions - world.radii[:, None]).astype(int), world.looks
        for look, sprite in enumerate(self.sprites):
            places = zip(*corners[looks == look].T.tolist(), strict=True)
            self.screen.fblits(zip(itertools.repeat(sprite), places))

    def draw(self, fight):
        screen, tick, place = self.screen, fight.world.tick, fight.place.tolist()
        screen.fill(BACKGROUND)
        self.draw_shots(fight.world)
        pygame.draw.circle(screen, "#d8344f", fight.boss_place.tolist(), BOSS_RADIUS)
        pygame.draw.circle(
            screen, "#5cff8f" if tick >= fight.parry_ready else "gray40", place, GRAZE_RADIUS, 2
        )
        pygame.draw.circle(screen, "red" if tick < fight.safe_until else "white", place, 4)
        if tick < fight.parry_ready - PARRY_TICKS + 10:
            pygame.draw.circle(screen, "white", place, PARRY_RADIUS, 2)
        status = (
            f"Lives {fight.lives}    Graze {fight.grazes:,}    Parried {fight.parried:,}    "
            f"Bullets {len(fight.world):,}    Arrows move, Space parries"
        )
        if fight.over:
            status = f"You {'win' if fight.lives else 'lose'}. R restarts."
        screen.fill(BACKGROUND, (0, 0, SIZE[0], 34))
        screen.fill("#d8344f", (0, 0, SIZE[0] * max(fight.boss_health, 0) // BOSS_HEALTH, 6))
        screen.blit(self.font.render(status, True, "white"), (10, 12))
        pygame.display.flip()


def controls():
    keys = pygame.key.get_pressed()
    right = (keys[pygame.K_RIGHT] or keys[pygame.K_d]) - (keys[pygame.K_LEFT] or keys[pygame.K_a])
    down = (keys[pygame.K_DOWN] or keys[pygame.K_s]) - (keys[pygame.K_UP] or keys[pygame.K_w])
    pace = (0.4 if keys[pygame.K_LSHIFT] else 1) / max(np.hypot(right, down), 1)
    return (right * pace, down * pace), keys[pygame.K_SPACE]


def play(view):
    fight, clock = Fight(), pygame.Clock()
    view.use_kinds(fight.world.kinds)
    while True:
        for event in pygame.event.get():
            key = event.key if event.type == pygame.KEYDOWN else None
            if event.type == pygame.QUIT or key == pygame.K_ESCAPE:
                return
            try:
                if key == pygame.K_r:
                    fight = Fight()
                elif key == pygame.K_F5:
                    fight.world.set_kinds(arcshot.load_kinds(KINDS))
            except arcshot.InputError as mistake:
                print(mistake)
            if key in (pygame.K_r, pygame.K_F5):
                view.use_kinds(fight.world.kinds)
        if not fight.over:
            fight.step(*controls())
        view.draw(fight)
        clock.tick(HZ)


def demonstrate(view, frames):
    """Play blindly and at full speed, and time the frames once the screen has filled."""
    fight, times, counts = Fight(lives=99), [], []
    view.use_kinds(fight.world.kinds)
    for frame in range(-12 * HZ, frames):
        start = time.perf_counter()
        fight.step((np.cos(frame / 50) / 2, 0), parrying=frame % 200 == 190)
        if frame >= 0:
            pygame.event.pump()
            view.draw(fight)
            times.append(1000 * (time.perf_counter() - start))
            counts.append(len(fight.world))
    print(f"{min(counts)} to {max(counts)} bullets, {fight.grazes} grazes, {fight.parried} parried")
    print(
        f"ms a frame: median {np.median(times):.1f}, 99th percentile {np.quantile(times, 0.99):.1f}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--demo", type=int, metavar="FRAMES", help="play by itself, and time it")
    parser.add_argument("--screenshot", metavar="FILE", help="save the last frame")
    options = parser.parse_args()
    if options.demo is not None and options.demo < 1:
        parser.error("--demo needs 1 frame or more")
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("arcshot")
    view = View()
    if options.demo:
        demonstrate(view, options.demo)
    else:
        play(view)
    if options.screenshot:
        pygame.image.save(view.screen, options.screenshot)


if __name__ == "__main__":
    main()
