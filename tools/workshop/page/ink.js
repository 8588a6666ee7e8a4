// Colours, and small strokes of the brush that both rulesets use.

const palette = getComputedStyle(document.documentElement);
export const INK = Object.fromEntries(
  ["night", "text", "dim", "a", "b", "gold", "zone", "good", "bad", "trap"].map((name) => [
    name,
    palette.getPropertyValue(`--${name}`).trim(),
  ]),
);
export const TAU = 2 * Math.PI;

export const clamp = (value, low = 0, high = 1) => Math.min(Math.max(value, low), high);
export const lerp = (from, to, share) => from + (to - from) * share;
export const between = (from, to, share) => from.map((value, axis) => lerp(value, to[axis], share));
export const rgb = ([r, g, b], light = 1) =>
  `rgb(${(r * light) | 0} ${(g * light) | 0} ${(b * light) | 0})`;
export const healthInk = (share) => (share > 0.6 ? INK.good : share > 0.3 ? INK.gold : INK.bad);

/** The colour that lies a share of the way along a list of colours. */
export function ramp(stops, share) {
  const place = clamp(share) * (stops.length - 1);
  const index = Math.min(Math.floor(place), stops.length - 2);
  return between(stops[index], stops[index + 1], place - index);
}

/** A number from 0 to 1 that looks random, and is always the same for two integers. */
export function noise(x, y) {
  const mixed = Math.imul(x ^ Math.imul(y, 0x27d4eb2d), 0x85ebca6b);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d) >>> 8) / 2 ** 24;
}

export function trace(pen, points) {
  points.forEach(([x, y], index) => (index ? pen.lineTo(x, y) : pen.moveTo(x, y)));
}

export function polygon(pen, points, colour) {
  pen.beginPath();
  trace(pen, points);
  pen.closePath();
  pen.fillStyle = colour;
  pen.fill();
}

export function stroke(pen, colour, width, dashes = []) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.setLineDash(dashes);
  pen.stroke();
  pen.setLineDash([]);
}

export function line(pen, points, colour, width, dashes) {
  pen.beginPath();
  trace(pen, points);
  stroke(pen, colour, width, dashes);
}

export function disc(pen, [x, y], radius, colour, squash = 1) {
  pen.beginPath();
  pen.ellipse(x, y, radius, radius * squash, 0, 0, TAU);
  pen.fillStyle = colour;
  pen.fill();
}

/** Text centred on a point, `size` pixels high at any zoom. `plate` puts it on that colour. */
export function label(
  pen,
  text,
  [x, y],
  size,
  colour,
  { plate, rise = 0, halo = "#0d1218d0" } = {},
) {
  const { a: scale } = pen.getTransform();
  const pixel = (pen.canvas.density ?? 1) / scale;
  pen.save();
  pen.translate(x, y);
  pen.scale(pixel, pixel);
  pen.translate(0, -rise);
  pen.font = `700 ${size}px system-ui, "Liberation Sans", sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  if (plate) {
    const width = pen.measureText(text).width + size * 0.6;
    pen.beginPath();
    pen.roundRect(-width / 2, -size * 0.68, width, size * 1.28, 3);
    pen.fillStyle = plate;
    pen.fill();
    stroke(pen, halo, 1);
  } else if (halo) {
    pen.lineJoin = "round";
    pen.strokeStyle = halo;
    pen.lineWidth = 3;
    pen.strokeText(text, 0, 0);
  }
  pen.fillStyle = colour;
  pen.fillText(text, 0, 0);
  pen.restore();
}

export function canvasOf(width, height, density = 1) {
  return Object.assign(document.createElement("canvas"), { width, height, density });
}
