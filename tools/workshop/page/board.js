// Painting a hex board: columns of ground lit from the north-west, and what stands on them.

import { between, disc, label, line, noise, polygon, ramp, rgb, stroke } from "ink.js";

const HEIGHTS = [
  [92, 124, 80],
  [136, 154, 92],
  [178, 170, 112],
  [204, 186, 146],
  [228, 222, 208],
];
const ROCK = [132, 112, 88];
const TINTS = {
  rough: [[132, 112, 84], 0.55],
  forest: [[34, 78, 52], 0.6],
  water: [[48, 112, 164], 0.92],
};
const FAR_TINTS = { ...TINTS, low_wall: [[168, 170, 170], 0.7], wall: [[62, 68, 80], 1] };
const DETAIL_PIXELS = 6; // A hex with a smaller radius is only a colour.
const NUMERAL_PIXELS = 10;
const WALL_HEIGHT = 0.72;

export function paintBoard(hexes, stage, pen, box, scale) {
  const radius = scale / pen.canvas.density;
  const isClose = radius >= DETAIL_PIXELS;
  const span = Math.max(hexes.highest - hexes.lowest, 3);
  pen.lineJoin = pen.lineCap = "round";
  for (const at of hexes.within(box)) {
    const level = hexes.level(at);
    const ground = stage.terrain_names[stage.terrain[hexes.cell(at)]];
    const [tint, strength] = (isClose ? TINTS : FAR_TINTS)[ground] ?? [ROCK, 0];
    const colour = between(ramp(HEIGHTS, (level - hexes.lowest) / span), tint, strength);
    const drops = hexes.normals.map((_, edge) => level - hexes.level(hexes.beyond(at, edge)));
    const corners = hexes.outline(at, 1 + 0.4 / scale);
    paintCliffs(pen, hexes, corners, drops, isClose);
    const shade = drops.reduce(
      (sum, drop, edge) => sum + Math.sign(drop) * sunward(hexes, edge),
      0,
    );
    const mottle =
      0.05 * noise(...at) +
      0.016 * (Math.sin(at[0] * 0.45 + at[1] * 0.3) + Math.sin(at[1] * 0.6 - at[0] * 0.2));
    polygon(pen, corners, rgb(colour, 0.97 + mottle + (isClose ? 0.02 : 0.06) * shade));
    if (!isClose) continue;
    stroke(pen, "#0c140c30", 1 / radius);
    paintEdges(pen, hexes, at, corners, drops, radius);
    PROPS[ground](pen, hexes, at, hexes.point(at));
    if (level && ground !== "wall" && radius >= NUMERAL_PIXELS) {
      const [x, y] = hexes.point(at);
      const isBare = ground === "open";
      const size = Math.min(Math.max(radius * 0.5, 8), 15);
      label(
        pen,
        level,
        [x - 0.42, y - 0.3],
        size,
        isBare ? "#1c1e12c8" : "#f4f1e4",
        isBare ? { halo: null } : {},
      );
    }
  }
}

/** How squarely an edge faces the sun, from -1 to 1. */
const sunward = (hexes, edge) => -(hexes.normals[edge][0] * 0.8 + hexes.normals[edge][1] * 0.6);

function paintSide(pen, [from, to], depth, colour) {
  polygon(pen, [from, to, [to[0], to[1] + depth], [from[0], from[1] + depth]], colour);
}

function paintCliffs(pen, hexes, corners, drops, isClose) {
  drops.forEach((drop, edge) => {
    const [across, down] = hexes.normals[edge];
    if (drop <= 0 || down < 0.1) return;
    const ends = corners.slice(edge, edge + 2);
    paintSide(pen, ends, drop * hexes.lift + 0.03, rgb(ROCK, 0.6 - 0.2 * across));
    for (let course = 1; isClose && course < drop; course++) {
      line(
        pen,
        ends.map(([x, y]) => [x, y + course * hexes.lift]),
        "#0000004a",
        0.035,
      );
    }
  });
}

/** A bright lip where the ground drops away, and a shadow under higher ground. */
function paintEdges(pen, hexes, at, corners, drops, radius) {
  const middle = hexes.point(at);
  drops.forEach((drop, edge) => {
    const ends = corners.slice(edge, edge + 2);
    if (drop > 0) {
      const isBack = hexes.normals[edge][1] < 0.1;
      if (isBack) line(pen, ends, "#1a140cb0", Math.min(drop, 3) * 0.045 + 0.6 / radius);
      line(
        pen,
        ends.map((end) => between(end, middle, isBack ? 0.07 : 0.02)),
        "#fffbe06a",
        0.05,
      );
    } else if (drop < 0) {
      const reach = Math.min(-drop, 3) * (0.14 + 0.17 * Math.max(sunward(hexes, edge), -0.4));
      for (const share of [reach, reach / 2]) {
        polygon(
          pen,
          [...ends, ...ends.toReversed().map((end) => between(end, middle, share))],
          "#06101a38",
        );
      }
    }
  });
}

function block(pen, hexes, at, size, height, colour) {
  const top = hexes.outline(at, size).map(([x, y]) => [x, y - height]);
  hexes.normals.forEach(([across, down], edge) => {
    if (down > 0.1)
      paintSide(pen, top.slice(edge, edge + 2), height, rgb(colour, 0.58 - 0.2 * across));
  });
  polygon(pen, top, rgb(colour));
  stroke(pen, "#0a0e14a0", 0.04);
  return top;
}

const scattered = (at, places, [x, y]) =>
  places.map(([across, down], index) => {
    const luck = noise(at[0] * 7 + index, at[1]);
    return [
      x + across + (luck - 0.5) * 0.2,
      y + down + (noise(at[1], at[0] + index) - 0.5) * 0.14,
      luck,
    ];
  });

const PROPS = {
  open(pen, hexes, at, middle) {
    for (const [x, y, luck] of scattered(
      at,
      [
        [0.3, -0.1],
        [-0.2, 0.4],
      ],
      middle,
    )) {
      if (luck < 0.3)
        line(
          pen,
          [
            [x - 0.09, y - 0.1],
            [x - 0.03, y],
            [x, y - 0.15],
            [x + 0.03, y],
            [x + 0.1, y - 0.09],
          ],
          "#1d301a38",
          0.04,
        );
    }
  },
  forest(pen, hexes, at, middle) {
    for (const [x, y, luck] of scattered(
      at,
      [
        [0.25, -0.2],
        [-0.36, 0.3],
        [0.36, 0.42],
      ],
      middle,
    )) {
      const height = 0.72 + 0.25 * luck;
      disc(pen, [x + 0.12, y], 0.3, "#04100a55", 0.45);
      for (const [base, half] of [
        [0, 0.3],
        [0.3, 0.23],
      ]) {
        const [foot, tip] = [y - base * height, [x, y - (base + 0.7) * height]];
        polygon(pen, [[x - half, foot], tip, [x + half, foot]], "#1b5236");
        polygon(pen, [[x - half, foot], tip, [x, foot]], "#3f8a52");
      }
    }
  },
  rough(pen, hexes, at, middle) {
    for (const [x, y, luck] of scattered(
      at,
      [
        [0.2, -0.32],
        [-0.36, 0.2],
        [0.42, 0.16],
        [0, 0.48],
      ],
      middle,
    )) {
      const size = 0.14 + 0.1 * luck;
      const peak = [x - size * 0.2, y - size * 1.1];
      polygon(
        pen,
        [[x - size, y], peak, [x + size * 0.7, y - size * 0.7], [x + size * 1.2, y + 0.02]],
        "#54483c",
      );
      polygon(pen, [[x - size, y], peak, [x + size * 0.1, y]], "#bdb09a");
    }
  },
  water(pen, hexes, at, middle) {
    for (const [x, y] of scattered(
      at,
      [
        [0.14, -0.26],
        [-0.26, 0.1],
        [0.22, 0.36],
      ],
      middle,
    )) {
      line(
        pen,
        [
          [x - 0.24, y],
          [x - 0.08, y - 0.05],
          [x + 0.08, y + 0.02],
          [x + 0.24, y - 0.04],
        ],
        "#bfe4ff70",
        0.05,
      );
    }
  },
  low_wall(pen, hexes, at) {
    block(pen, hexes, at, 0.74, 0.18, [176, 178, 176]);
    polygon(
      pen,
      hexes.outline(at, 0.48).map(([across, down]) => [across, down - 0.16]),
      "#6b6f70",
    );
  },
  wall(pen, hexes, at) {
    const top = block(pen, hexes, at, 0.97, WALL_HEIGHT, [96, 104, 120]);
    const [x, y] = hexes.point(at);
    polygon(
      pen,
      top.map((corner) => between(corner, [x, y - WALL_HEIGHT], 0.3)),
      "#525a6a",
    );
  },
};
