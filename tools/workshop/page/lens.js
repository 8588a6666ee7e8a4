// Which part of the map is on the canvas: panning and zooming by mouse, wheel and fingers.

import { between, clamp } from "ink.js";

const DRAG_PIXELS = 5;

export class Lens {
  centre = [0, 0];
  scale = 1; // CSS pixels for each unit of the map.
  size = [1, 1];
  #bounds = { left: 0, top: 0, right: 1, bottom: 1 };
  #closest = 1;
  #fitted = null; // The box that is kept in sight as the canvas changes size, until the user moves.
  #drift = null;
  #fingers = new Map();
  #travel = 0;

  /** `told` gets `moved()`, `hovered(point, pixel)` and `clicked(point, isTouch)`. */
  constructor(canvas, told) {
    this.canvas = canvas;
    this.told = told;
    new ResizeObserver(() => this.#measure()).observe(canvas);
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    canvas.onpointerdown = (event) => this.#press(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.#release(event);
    canvas.onpointerleave = (event) => event.pointerType === "mouse" && told.hovered(null);
  }

  /** Begin on another map. `first(size)` is the box to show. */
  frame(bounds, closest, first) {
    this.#bounds = bounds;
    this.#closest = closest;
    this.#measure();
    this.fit(first(this.size));
  }

  fit(box = this.#bounds) {
    const { left, top, right, bottom } = (this.#fitted = box);
    this.#drift = null;
    this.scale = this.#scaleFor(box);
    this.centre = [(left + right) / 2, (top + bottom) / 2];
    this.told.moved();
  }

  lookAt(point, scale = this.scale) {
    const { left, top, right, bottom } = this.#bounds;
    this.#fitted = null;
    this.scale = clamp(scale, this.#scaleFor(this.#bounds) / 2, this.#closest);
    this.centre = [clamp(point[0], left, right), clamp(point[1], top, bottom)];
    this.told.moved();
  }

  /** Bring a point into sight, if it is not. */
  reveal(point) {
    const isInside = (pixel, axis) => Math.abs(pixel / this.size[axis] - 0.5) < 0.4;
    if (this.#fitted !== this.#bounds && !this.toPixel(point).every(isInside)) this.#drift = point;
    if (this.#drift) this.told.moved();
  }

  /** Move on towards a point that was asked for. Returns whether there is further to go. */
  tick(seconds) {
    const goal = this.#drift;
    if (!goal) return false;
    const before = this.centre;
    this.lookAt(between(before, goal, 1 - Math.exp(-7 * seconds)));
    if (seconds && apart(before, this.centre) * this.scale < 20 * seconds) this.#drift = null;
    return Boolean(this.#drift);
  }

  pan(pixels) {
    this.#drift = null;
    this.lookAt(this.centre.map((value, axis) => value - pixels[axis] / this.scale));
  }

  zoom(factor, pixel = this.size.map((side) => side / 2)) {
    const held = this.toPoint(pixel);
    this.lookAt(this.centre, this.scale * factor);
    this.pan(this.toPixel(held).map((now, axis) => pixel[axis] - now));
  }

  toPixel = (point) =>
    point.map((value, axis) => (value - this.centre[axis]) * this.scale + this.size[axis] / 2);
  toPoint = (pixel) =>
    pixel.map((value, axis) => (value - this.size[axis] / 2) / this.scale + this.centre[axis]);

  /** Draw in the map's units. The origin is on a whole pixel, so that tiles stay sharp. */
  aim(pen) {
    const { density } = this.canvas;
    const [x, y] = this.toPixel([0, 0]).map((value) => Math.round(value * density));
    pen.setTransform(this.scale * density, 0, 0, this.scale * density, x, y);
  }

  #scaleFor({ left, top, right, bottom }) {
    return (
      Math.min(this.size[0] / (right - left), this.size[1] / (bottom - top), this.#closest) * 0.98
    );
  }

  #measure() {
    const { canvas } = this;
    this.size = [canvas.clientWidth || 1, canvas.clientHeight || 1];
    canvas.density = Math.min(devicePixelRatio, 2);
    [canvas.width, canvas.height] = this.size.map((side) => Math.round(side * canvas.density));
    this.#fitted ? this.fit(this.#fitted) : this.told.moved();
  }

  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    this.zoom(Math.exp(-clamp(pixels, -200, 200) * (event.ctrlKey ? 0.01 : 0.002)), pixelOf(event));
  }

  #press(event) {
    if (event.button) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.#travel = this.#fingers.size ? Infinity : 0;
    this.#fingers.set(event.pointerId, pixelOf(event));
  }

  #move(event) {
    const pixel = pixelOf(event);
    const before = this.#fingers.get(event.pointerId);
    if (!before) return this.told.hovered(this.toPoint(pixel), pixel);
    this.#travel += apart(pixel, before);
    this.#fingers.set(event.pointerId, pixel);
    if (this.#travel < DRAG_PIXELS * (event.pointerType === "mouse" ? 1 : 3)) return;
    this.told.hovered(null);
    const other = [...this.#fingers.values()].find((finger) => finger !== pixel);
    this.pan(pixel.map((value, axis) => (value - before[axis]) / this.#fingers.size));
    if (other)
      this.zoom(
        apart(pixel, other) / (apart(before, other) || 1),
        pixel.map((value, axis) => (value + other[axis]) / 2),
      );
  }

  #release(event) {
    const isTouch = event.pointerType !== "mouse";
    const wasDown = this.#fingers.delete(event.pointerId);
    if (wasDown && event.type === "pointerup" && this.#travel < DRAG_PIXELS * (isTouch ? 3 : 1)) {
      const pixel = pixelOf(event);
      this.told.clicked(this.toPoint(pixel), pixel, isTouch);
    }
  }
}

const pixelOf = (event) => [event.offsetX, event.offsetY];
export const apart = ([x0, y0], [x1, y1]) => Math.hypot(x1 - x0, y1 - y0);
