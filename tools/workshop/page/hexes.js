// Where a board's hexes lie on the map, seen from the south and above. A hex's radius is 1.

import { trace } from "ink.js";

const ROOT3 = Math.sqrt(3);
export const SQUASH = 0.88;

export class Hexes {
  constructor({ width, height, layout, levels }) {
    Object.assign(this, { width, height, levels });
    this.isPointy = layout.endsWith("r");
    this.shoved = layout.startsWith("odd") ? 1 : 0;
    const first = this.isPointy ? -30 : 0;
    const angle = (degrees) => ((first + degrees) * Math.PI) / 180;
    this.corners = [0, 1, 2, 3, 4, 5, 6].map((k) => [
      Math.cos(angle(60 * k)),
      Math.sin(angle(60 * k)) * SQUASH,
    ]);
    // Edge k joins corners k and k + 1, and faces this way.
    this.normals = [0, 1, 2, 3, 4, 5].map((k) => [
      Math.cos(angle(60 * k + 30)),
      Math.sin(angle(60 * k + 30)),
    ]);
    this.lowest = levels.reduce((one, other) => Math.min(one, other));
    this.highest = levels.reduce((one, other) => Math.max(one, other));
    // A level's height on the screen, kept low enough that a cliff hides little behind it.
    this.lift = Math.min(0.34, 1 / this.#usualCliff());
    const [right, bottom] = this.flat([width - 1, height - 1]);
    this.depth = (this.highest - this.lowest) * this.lift;
    this.bounds = { left: -1.9, top: -this.depth - 2.6, right: right + 2, bottom: bottom + 2.4 };
  }

  #usualCliff() {
    const rises = this.levels.map(
      (level, cell) => level - (this.levels[cell - this.width] ?? level),
    );
    const cliffs = rises.filter((rise) => rise > 0).sort((one, other) => one - other);
    return cliffs[Math.floor(cliffs.length * 0.97)] ?? 1;
  }

  #shove = (line) => ((line & 1) === this.shoved ? 0.5 : 0);

  has = ([column, row]) => column >= 0 && column < this.width && row >= 0 && row < this.height;
  cell = ([column, row]) => row * this.width + column;
  level = (at) => (this.has(at) ? this.levels[this.cell(at)] : this.lowest - 1);

  /** A hex's centre, as if it were at the lowest level. */
  flat([column, row]) {
    return this.isPointy
      ? [ROOT3 * (column + this.#shove(row)), 1.5 * row * SQUASH]
      : [1.5 * column, ROOT3 * (row + this.#shove(column)) * SQUASH];
  }

  /** The centre of a hex's top. */
  point(at) {
    const [x, y] = this.flat(at);
    return [x, y - (this.level(at) - this.lowest) * this.lift];
  }

  /** The hex beyond an edge. It may be off the board. */
  beyond(at, edge) {
    const [along, across] = this.isPointy ? [0, 1] : [1, 0];
    const normal = this.normals[edge];
    const line = at[across] + Math.round(normal[across] / (ROOT3 / 2));
    const place = Math.round(
      at[along] + this.#shove(at[across]) + normal[along] - this.#shove(line),
    );
    return this.isPointy ? [place, line] : [line, place];
  }

  /** The hexes that may show in a box, from the back to the front. */
  *within({ left, top, right, bottom }) {
    const [across, down] = this.isPointy ? [ROOT3, 1.5 * SQUASH] : [1.5, ROOT3 * SQUASH];
    const first = Math.max(Math.floor(left / across) - 1, 0);
    const last = Math.min(Math.ceil(right / across) + 1, this.width - 1);
    const lastRow = Math.min(Math.ceil((bottom + this.depth) / down) + 2, this.height - 1);
    for (let row = Math.max(Math.floor(top / down) - 2, 0); row <= lastRow; row++) {
      for (const shove of this.isPointy ? [null] : [0, 0.5]) {
        for (let column = first; column <= last; column++) {
          if (shove === null || this.#shove(column) === shove) yield [column, row];
        }
      }
    }
  }

  /** The foremost hex whose top holds a point, or null. */
  at([x, y]) {
    const holds = (hex) => {
      const [hexX, hexY] = this.point(hex);
      return this.normals.every(
        ([across, down]) => (x - hexX) * across + ((y - hexY) / SQUASH) * down <= ROOT3 / 2,
      );
    };
    return [...this.within({ left: x, right: x, top: y, bottom: y })].findLast(holds) ?? null;
  }

  outline(at, size = 1) {
    const [x, y] = this.point(at);
    return this.corners.map(([across, down]) => [x + across * size, y + down * size]);
  }

  /** Begin a path round each of some hexes. */
  path(pen, hexes, size) {
    pen.beginPath();
    for (const at of hexes) trace(pen, this.outline(at, size));
  }

  /** Begin a path along the outer edges of a group of hexes. */
  border(pen, hexes) {
    const inside = new Set(hexes.map(String));
    pen.beginPath();
    for (const at of hexes) {
      const corners = this.outline(at);
      this.normals.forEach((_, edge) => {
        if (!inside.has(String(this.beyond(at, edge)))) trace(pen, corners.slice(edge, edge + 2));
      });
    }
  }
}

export const isSame = (one, other) =>
  Boolean(one && other) && one[0] === other[0] && one[1] === other[1];
