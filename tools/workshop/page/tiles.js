// The ground never changes, so it is painted once, in squares, and panning only copies them.

import { INK, canvasOf } from "ink.js";

const SIDE = 256;
const OVERVIEW_SIDE = 768;
const KEPT = 400;
const BUDGET_MS = 6; // Of painting in each frame.
const SETTLE_MS = 120; // Until a zoom is taken to be over.

export class Tiles {
  #level = { scale: 0, tiles: new Map() };
  #former = this.#level;
  #zoom = { scale: 0, at: 0 };
  #overview;

  /** `paint(pen, box, scale)` draws that part of the map, with a pen that is in its units. */
  constructor(bounds, paint) {
    this.bounds = bounds;
    this.paint = paint;
  }

  /** Returns whether it is all sharp. If not, draw again. */
  draw(pen) {
    const { a: scale } = pen.getTransform();
    const now = performance.now();
    if (scale !== this.#zoom.scale) this.#zoom = { scale, at: this.#zoom.scale ? now : -Infinity };
    if (scale !== this.#level.scale && now - this.#zoom.at > SETTLE_MS) {
      [this.#former, this.#level] = [this.#level, { scale, tiles: new Map() }];
    }
    const isSharp = scale === this.#level.scale && this.#paintMissing(pen, now + BUDGET_MS);
    if (!isSharp) {
      this.#drawOverview(pen);
      this.#copy(pen, this.#former);
    }
    this.#copy(pen, this.#level);
    return isSharp;
  }

  /** The squares of a level that are on the canvas and on the map. */
  *#inSight(pen, level) {
    const { a: scale, e: x, f: y } = pen.getTransform();
    const { left, top, right, bottom } = this.bounds;
    const side = SIDE / level.scale;
    const [first, last] = [
      Math.max(left, -x / scale),
      Math.min(right, (pen.canvas.width - x) / scale),
    ];
    const [high, low] = [
      Math.max(top, -y / scale),
      Math.min(bottom, (pen.canvas.height - y) / scale),
    ];
    for (let row = Math.floor(high / side); row * side < low; row++) {
      for (let column = Math.floor(first / side); column * side < last; column++) {
        yield { key: `${column},${row}`, left: column * side, top: row * side, side };
      }
    }
  }

  #paintMissing(pen, deadline) {
    const { tiles, scale } = this.#level;
    for (const { key, left, top, side } of this.#inSight(pen, this.#level)) {
      let tile = tiles.get(key);
      if (!tile && performance.now() > deadline) return false;
      tile ??= this.#painted(
        { left, top, right: left + side, bottom: top + side },
        scale,
        pen.canvas.density,
      );
      tiles.delete(key);
      tiles.set(key, tile);
      if (tiles.size > KEPT) tiles.delete(tiles.keys().next().value);
    }
    return true;
  }

  #painted(box, scale, density) {
    const [width, height] = [box.right - box.left, box.bottom - box.top].map((side) =>
      Math.round(side * scale),
    );
    const canvas = canvasOf(width || 1, height || 1, density);
    const pen = canvas.getContext("2d", { alpha: false });
    pen.fillStyle = INK.night;
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.setTransform(scale, 0, 0, scale, -box.left * scale, -box.top * scale);
    this.paint(pen, box, scale);
    return canvas;
  }

  #copy(pen, level) {
    if (!level.tiles.size) return;
    const { a: scale, e: x, f: y } = pen.getTransform();
    const squares = [...this.#inSight(pen, level)];
    pen.save();
    pen.resetTransform();
    for (const { key, left, top, side } of squares) {
      if (!level.tiles.has(key)) continue;
      const [x0, x1] = [left, left + side].map((edge) => Math.round(edge * scale + x));
      const [y0, y1] = [top, top + side].map((edge) => Math.round(edge * scale + y));
      pen.drawImage(level.tiles.get(key), x0, y0, x1 - x0, y1 - y0);
    }
    pen.restore();
  }

  #drawOverview(pen) {
    const { left, top, right, bottom } = this.bounds;
    this.#overview ??= this.#painted(
      this.bounds,
      OVERVIEW_SIDE / Math.max(right - left, bottom - top),
      1,
    );
    pen.drawImage(this.#overview, left, top, right - left, bottom - top);
  }
}
