// What is written in the scene: names, the reasons for hits and endings, and the grid's distances.
import { formatNumber } from "../state/flight.js";

export const BACKGROUND = "#0d1117";
export const FAMILY = 'Roboto, system-ui, "Noto Sans CJK JP", sans-serif';
export const [INK, FAINT, HIT, WARNING] = ["#c3ccda", "#8793a7", "#ff8a92", "#f0c865"];
const LINE = 14; // px
const NAMED_ACTORS = 12;
const MOST_NOTES = 9;
const LONGEST_NOTE = 52; // letters
const NOTE_GAP = 26; // px beside its place, to clear an actor
const NOTE_ORDER = ["hit", "touch", "struck", "withheld", "ending", "incident", "suppressed"];
const NOTE_LINES = [1.5, 2.5, -1.5, 3.5, -2.5, 4.5]; // how far under its place a note may go, the best first

const overlap = (one, other) =>
  one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;

function placeOf(name, [x, , z], unit) {
  const aside = Math.abs(x) < 0.005 ? "" : `, ${formatNumber(Math.abs(x))}${unit} ${x > 0 ? "right" : "left"}`;
  return `${name} at ${formatNumber(z)}${unit}${aside}`;
}

// The events that are worth a note, the weightiest first.
export function notesOf(flight) {
  const weight = ({ what }) => NOTE_ORDER.indexOf(what);
  const told = flight.events.filter(({ note, part, what }) => note && (part >= 0 || what === "withheld"));
  return [...new Map(told.map((event) => [`${event.part} ${event.note}`, event])).values()]
    .sort((one, other) => weight(one) - weight(other))
    .slice(0, MOST_NOTES)
    .map(({ note, what, part, place, time }) => {
      const text = note.length > LONGEST_NOTE ? `${note.slice(0, LONGEST_NOTE - 1)}…` : note;
      return { text, place, time, color: { hit: HIT, withheld: WARNING }[what] ?? INK, thread: flight.colorOf(part) };
    });
}

// One frame's labels. None is written over another, nor in the `covered` rectangles.
export class Labels {
  constructor(pen, cameras, covered) {
    Object.assign(this, { pen, cameras, covered: [...covered], written: [] });
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { font: `11px ${FAMILY}`, textBaseline: "middle" });
  }

  // `x` is its middle. With `slides`, it moves along its line to stay in view. Gives its rectangle, if it fitted.
  #write(text, x, y, color, slides = false) {
    const { pen, cameras } = this;
    const half = pen.measureText(text).width / 2 + 3;
    if (slides && x >= 0 && x <= cameras.size.x) x = Math.min(Math.max(x, half), cameras.size.x - half);
    const box = { text, left: x - half, right: x + half, top: y - LINE / 2 + 0.5, bottom: y + LINE / 2 - 0.5 };
    if (box.left < 0 || box.right > cameras.size.x + 0.01 || box.top < 0 || box.bottom > cameras.size.y) return null;
    if ([...this.covered, ...this.written].some((other) => overlap(box, other))) return null;
    this.written.push(box);
    pen.fillStyle = `${BACKGROUND}c8`;
    pen.fillRect(box.left, box.top, 2 * half, LINE - 1);
    pen.fillStyle = color;
    pen.fillText(text, box.left + 3, y);
    return box;
  }

  #writeAt(text, place, color, { down, right = 0 }) {
    const spot = this.cameras.onScreen(place);
    if (spot) this.#write(text, spot.x + right, spot.y + down, color);
  }

  // Over the place, or under it if that is covered.
  #name(text, place, lift = 0) {
    const spot = this.cameras.onScreen(place);
    if (spot) [-12 - lift, 14 + lift, 42].some((down) => this.#write(text, spot.x, spot.y + down, INK, true));
  }

  // A small figure would be lost under a label.
  #spare({ position: { x, y, z }, userData: { extent } }) {
    const [feet, head] = [y, y + extent[1]].map((height) => this.cameras.onScreen([x, height, z]));
    if (!feet || !head) return;
    const half = Math.min(Math.max((extent[0] / 2) * this.cameras.pixelsPerMetre([x, y, z]), 6), NOTE_GAP - 4);
    this.covered.push({ left: feet.x - half, right: feet.x + half, top: head.y - 4, bottom: feet.y + 4 });
  }

  // `moved` is the scene's change that is being dragged, if one is.
  scenery({ actors, wall }, { scene, unit }, moved) {
    for (const { position, userData } of actors.slice(0, NAMED_ACTORS)) {
      const { name, role, extent, walk } = userData;
      const lift = this.cameras.isOverhead ? (extent[0] / 2) * this.cameras.pixelsPerMetre() : 0;
      const feet = moved?.target?.position ?? (walk.length > 3 ? position.toArray() : scene.target?.position);
      this.#name(role === "target" ? placeOf(name, feet, unit) : name, [position.x, position.y + extent[1], position.z], lift);
    }
    for (const actor of actors.slice(0, NAMED_ACTORS)) this.#spare(actor);
    if (wall) this.#name(placeOf("wall", [0, 0, moved?.wall ?? scene.wall], unit), [0, wall.userData.top[1], wall.position.z]);
  }

  // Those that are yet to happen are only as strong as `foreseen`. A thread in its part's colour ties each to its place.
  notes(notes, now, foreseen) {
    const { pen } = this;
    for (const { text, place, time, color, thread } of notes) {
      const spot = this.cameras.onScreen(place);
      if (!spot) continue;
      pen.globalAlpha = time <= now + 1e-4 ? 1 : foreseen;
      const half = pen.measureText(text).width / 2 + NOTE_GAP;
      const spots = NOTE_LINES.flatMap((line) => [1, -1].map((side) => [spot.x + side * half, spot.y + line * LINE, side]));
      for (const [x, y, side] of spots) {
        const box = this.#write(text, x, y, color);
        if (!box) continue;
        Object.assign(pen, { strokeStyle: `${thread}aa`, lineWidth: 1 });
        pen.stroke(new Path2D(`M${spot.x} ${spot.y}L${side > 0 ? box.left : box.right} ${y}`));
        break;
      }
    }
    pen.globalAlpha = 1;
  }

  distances({ reach, labelStep }, unit) {
    const { cameras } = this;
    const count = Math.floor((reach * 0.8) / labelStep);
    const edge = cameras.focus[2] - cameras.size.x / 2 / cameras.pixelsPerMetre();
    for (let at = -count; at <= count; at++) {
      const [x, y, z] = cameras.focus.map((metres) => (Math.round(metres / labelStep) + at) * labelStep);
      if (cameras.name === "plane") {
        const left = cameras.focus[0] - cameras.size.x / 2 / cameras.pixelsPerMetre();
        this.#writeAt(formatNumber(z), [left, 0, z], FAINT, { down: -8, right: 26 });
        this.#writeAt(formatNumber(x), [x, 0, 0], FAINT, { down: 12 });
      } else if (z >= 0) this.#writeAt(formatNumber(z) + unit, [0, 0, z], FAINT, { down: 12 });
      if (cameras.name === "side") this.#writeAt(formatNumber(y) + unit, [0, y, edge], FAINT, { down: -8, right: 26 });
      if (cameras.name === "top") this.#writeAt(formatNumber(x) + unit, [x, 0, edge], FAINT, { down: -8, right: 26 });
    }
  }
}
