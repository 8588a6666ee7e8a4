// Painting mountain ground, a pixel at a time: land cover, sunlight and contours.

import { bytesOf } from "dom.js";
import { INK, canvasOf, clamp, disc, noise, ramp } from "ink.js";

const NO_DATA = 65535;
const ALTITUDES = [
  [132, 156, 100],
  [160, 164, 112],
  [180, 168, 132],
  [196, 190, 178],
  [236, 238, 240],
];
const COVERS = {
  trail: [[226, 200, 146], 0.9],
  field: [[196, 194, 108], 0.8],
  scrub: [[116, 142, 88], 0.6],
  forest: [[58, 108, 72], 0.85],
  scree: [[166, 160, 156], 0.7],
  ford: [[140, 196, 216], 1],
  built: [[190, 150, 126], 1],
  river: [[62, 132, 196], 1],
  wall: [[60, 56, 60], 1],
};
const CLIFF = [[134, 96, 92], 0.9];
export const CLIFF_INK = "#96625c";
const TREE_PIXELS = 4;

export class Relief {
  constructor(stage) {
    const { stride, columns, min_m, step_m, heights, cover, impassable } = stage.ground;
    Object.assign(this, { stage, stride, columns });
    const steps = new Uint16Array(bytesOf(heights).buffer);
    this.rows = steps.length / columns;
    this.heights = Float32Array.from(steps, (step) =>
      step === NO_DATA ? NaN : min_m + step * step_m,
    );
    this.cover = bytesOf(cover);
    // What each sample is painted as: its cover, or one past the last for a cliff.
    const [cliff, wall] = [stage.cover_names.length, stage.cover_names.indexOf("wall")];
    this.kinds = bytesOf(impassable).map((share, index) =>
      share > 127 && this.cover[index] !== wall ? cliff : this.cover[index],
    );
    this.paints = [...stage.cover_names.map((name) => COVERS[name] ?? [[0, 0, 0], 0]), CLIFF];
    this.altitudes = Array.from({ length: 256 }, (_, band) => ramp(ALTITUDES, band / 255));
    this.relief = step_m * NO_DATA;
    this.contour =
      [1, 2, 5, 10, 20, 50, 100, 200, 500].find((metres) => this.relief / metres < 36) ?? 1000;
    [this.east, this.south] = [this.#slopes(1, columns), this.#slopes(columns, this.rows)];
  }

  /** The grade at each sample, along the axis on which neighbours are `step` apart. */
  #slopes(step, count) {
    const metres = this.stride * this.stage.cell_m;
    return this.heights.map((_, index) => {
      const place = Math.floor(index / step) % count;
      const [back, on] = [Number(place > 0), Number(place < count - 1)];
      return (
        (this.heights[index + on * step] - this.heights[index - back * step]) /
          ((back + on) * metres) || 0
      );
    });
  }

  describe([x, y]) {
    const index =
      Math.floor((y + 0.5) / this.stride) * this.columns + Math.floor((x + 0.5) / this.stride);
    if (Number.isNaN(this.heights[index])) return "no data";
    const degrees = Math.round(
      (Math.atan(Math.hypot(this.east[index], this.south[index])) * 180) / Math.PI,
    );
    const ground = this.stage.cover_names[this.kinds[index]] ?? "cliff";
    return `${Math.round(this.heights[index])} m, ${degrees}° slope, ${ground}`;
  }

  paint(pen, box, scale) {
    const { width, height } = pen.canvas;
    const image = pen.getImageData(0, 0, width, height);
    const { stage, stride } = this;
    for (let down = 0; down < height; down++) {
      const y = box.top + (down + 0.5) / scale + 0.5;
      for (let across = 0; across < width && y >= 0 && y < stage.height; across++) {
        const x = box.left + (across + 0.5) / scale + 0.5;
        if (x < 0 || x >= stage.width) continue;
        this.#pixel(
          image.data,
          4 * (down * width + across),
          x / stride - 0.5,
          y / stride - 0.5,
          scale * stride,
        );
      }
    }
    pen.putImageData(image, 0, 0);
    if (stride === 1 && scale / pen.canvas.density >= TREE_PIXELS) this.#plant(pen, box);
  }

  /** (x, y) is in samples, each `pixels` wide. */
  #pixel(data, offset, x, y, pixels) {
    const { heights, east, south, kinds, columns } = this;
    const column = Math.max(Math.min(Math.floor(x), columns - 2), 0);
    const row = Math.max(Math.min(Math.floor(y), this.rows - 2), 0);
    const u = clamp(x - column);
    const v = clamp(y - row);
    const i0 = row * columns + column;
    const i1 = i0 + (columns > 1);
    const i2 = i0 + (this.rows > 1) * columns;
    const i3 = i2 + i1 - i0;
    const w0 = (1 - u) * (1 - v);
    const w1 = u * (1 - v);
    const w2 = (1 - u) * v;
    const w3 = u * v;
    const metres = heights[i0] * w0 + heights[i1] * w1 + heights[i2] * w2 + heights[i3] * w3;
    if (Number.isNaN(metres)) return;
    const dx = east[i0] * w0 + east[i1] * w1 + east[i2] * w2 + east[i3] * w3;
    const dy = south[i0] * w0 + south[i1] * w1 + south[i2] * w2 + south[i3] * w3;
    const sun = clamp((0.72 + 0.49 * (dx + dy)) / Math.sqrt(1 + dx * dx + dy * dy));

    const perPixel = (Math.sqrt(dx * dx + dy * dy) * this.stride * this.stage.cell_m) / pixels;
    const nearest = Math.round(metres / this.contour);
    const onLine = perPixel ? clamp(1 - Math.abs(metres - nearest * this.contour) / perPixel) : 0;
    const ink = 1 - onLine * (nearest % 5 ? 0.16 : 0.36) * clamp(this.contour / perPixel / 6);

    const soil =
      this.altitudes[(clamp((metres - this.stage.ground.min_m) / this.relief) * 255) | 0];
    let red = 0,
      green = 0,
      blue = 0,
      total = 0;
    const isMixed = kinds[i0] !== kinds[i1] || kinds[i0] !== kinds[i2] || kinds[i0] !== kinds[i3];
    for (let corner = 0; corner < (isMixed ? 4 : 1); corner++) {
      const kind = kinds[corner === 0 ? i0 : corner === 1 ? i1 : corner === 2 ? i2 : i3];
      let weight = 1;
      if (isMixed) {
        // A high power gives the pixel to the kind with the largest share, so close up the edges are crisp.
        const share =
          w0 * (kinds[i0] === kind) +
          w1 * (kinds[i1] === kind) +
          w2 * (kinds[i2] === kind) +
          w3 * (kinds[i3] === kind);
        weight =
          (corner === 0 ? w0 : corner === 1 ? w1 : corner === 2 ? w2 : w3) *
          share ** Math.min(pixels * 0.5, 9);
      }
      const [paint, strength] = this.paints[kind];
      red += weight * (soil[0] + (paint[0] - soil[0]) * strength);
      green += weight * (soil[1] + (paint[1] - soil[1]) * strength);
      blue += weight * (soil[2] + (paint[2] - soil[2]) * strength);
      total += weight;
    }
    const light = ink / total;
    data[offset] = red * light * (0.44 + 0.68 * sun);
    data[offset + 1] = green * light * (0.48 + 0.61 * sun);
    data[offset + 2] = blue * light * (0.58 + 0.44 * sun);
  }

  #plant(pen, { left, top, right, bottom }) {
    const forest = this.stage.cover_names.indexOf("forest");
    for (let row = Math.max(Math.floor(top) - 1, 0); row < Math.min(bottom + 1, this.rows); row++) {
      for (
        let column = Math.max(Math.floor(left) - 1, 0);
        column < Math.min(right + 1, this.columns);
        column++
      ) {
        if (this.kinds[row * this.columns + column] !== forest || noise(column, row) > 0.6)
          continue;
        const [x, y] = [
          column + noise(row, column) * 0.7 - 0.35,
          row + noise(column + 9, row) * 0.7 - 0.35,
        ];
        disc(pen, [x + 0.1, y + 0.1], 0.42, "#06180e48");
        disc(pen, [x - 0.05, y - 0.05], 0.32, "#7cc47a30");
      }
    }
  }
}

/** A raster of shares from the server, as a function that draws it in a colour. */
export function veilOf({ left, top, stride, columns, values }, colour = INK.gold, opacity = 0.5) {
  const shares = bytesOf(values);
  const canvas = canvasOf(columns, shares.length / columns);
  const brush = canvas.getContext("2d");
  brush.fillStyle = colour;
  brush.fillRect(0, 0, canvas.width, canvas.height);
  const image = brush.getImageData(0, 0, canvas.width, canvas.height);
  shares.forEach((share, index) => (image.data[4 * index + 3] = share * opacity));
  brush.putImageData(image, 0, 0);
  return (pen) =>
    pen.drawImage(
      canvas,
      left - stride / 2,
      top - stride / 2,
      canvas.width * stride,
      canvas.height * stride,
    );
}
