// Mechs and infantry, drawn from their components. A figure stands on (0, 0) and faces right.

import { SQUASH } from "hexes.js";
import { INK, disc, line, polygon, stroke } from "ink.js";

const OUTLINE = "#0a0e14";
const STEEL = "#c6ced8";
const JOINT = "#4a5462";
const SHADES = { a: "#2472b8", b: "#b8531b" };

function plate(pen, points, colour) {
  polygon(pen, points, colour);
  stroke(pen, OUTLINE, 0.045);
}

function limb(pen, points, colour, width) {
  line(pen, points, OUTLINE, width + 0.08);
  line(pen, points, colour, width);
}

const box = (left, top, right, bottom) => [
  [left, top],
  [right, top],
  [right, bottom],
  [left, bottom],
];

/** Side A stands on a disc and side B on a diamond, so that colour is not all that tells them apart. */
export function drawBase(pen, side) {
  const corners = [
    [-0.82, 0],
    [0, -0.56 * SQUASH],
    [0.82, 0],
    [0, 0.56 * SQUASH],
  ];
  side === "a" ? disc(pen, [0, 0], 0.68, "#0b1c2cb8", 0.62) : polygon(pen, corners, "#2c160ab8");
  stroke(pen, INK[side], 0.09);
}

/** `stride` swings the legs, from -1 to 1. `weapons` are the stage's. */
export function drawFigure(pen, unit, weapons, { stride = 0, isFlying = false } = {}) {
  pen.lineJoin = pen.lineCap = "round";
  if (unit.parts.troopers) return drawSquad(pen, unit, stride);
  const [, bulk = 10] = unit.parts.core ?? [];
  const half = 0.2 + Math.min(bulk, 20) * 0.009 + Math.min(unit.armour, 2) * 0.06;
  const hip = unit.immobilised ? -0.2 : -0.6;
  const top = hip - 0.36 - half * 0.7;
  const arm = (slot, x, y) => {
    if (!unit.parts[slot ? "right_arm" : "left_arm"]?.[0]) return;
    drawWeapon(pen, weapons[unit.weapons[slot]], x, y);
    plate(pen, box(x - 0.13, y - 0.22, x + 0.13, y + 0.06), SHADES[unit.side]);
  };
  if (unit.jump) drawJets(pen, -half, top, hip, isFlying);
  arm(1, half * 0.8, top + 0.2);
  for (const [x, swing, colour] of [
    [0.17, -stride, JOINT],
    [-0.17, stride, "#75818f"],
  ]) {
    const foot = [x * 1.3 + swing * 0.24, -Math.max(swing, 0) * 0.12];
    const knee = [x + (unit.jump || !unit.armour ? -0.17 : 0.15) + swing * 0.12, hip / 2];
    limb(
      pen,
      [[x, hip], knee, foot, [foot[0] + 0.17, foot[1]]],
      colour,
      0.1 + 0.05 * Math.min(unit.armour, 2),
    );
  }
  const chest = [
    [-half, top + 0.1],
    [-half + 0.1, top],
    [half * 0.7, top],
    [half + 0.1, top + 0.28],
    [half * 0.6, hip + 0.08],
    [-half * 0.7, hip + 0.08],
  ];
  plate(pen, chest, INK[unit.side]);
  polygon(pen, [chest[0], chest[1], chest[2], [half * 0.5, top + 0.1]], "#ffffff60");
  plate(
    pen,
    [
      [half * 0.15, top + 0.12],
      [half * 0.75, top + 0.12],
      [half + 0.03, top + 0.28],
      [half * 0.15, top + 0.28],
    ],
    "#fff3bd",
  );
  arm(0, -half * 0.55, top + 0.42);
}

function drawJets(pen, x, top, hip, isFlying) {
  if (isFlying)
    polygon(
      pen,
      [
        [x - 0.24, hip],
        [x - 0.2, hip + 0.7],
        [x + 0.02, hip],
      ],
      "#aef3ff",
    );
  plate(
    pen,
    [
      [x - 0.36, top - 0.32],
      [x + 0.06, top + 0.06],
      [x + 0.04, hip],
      [x - 0.24, hip],
    ],
    STEEL,
  );
}

/** A blade, or a barrel as long as its range and as thick as its damage. */
function drawWeapon(pen, weapon, x, y) {
  if (!weapon) return;
  if (!weapon.reach) {
    limb(
      pen,
      [
        [x, y],
        [x + 0.34, y + 0.12],
      ],
      JOINT,
      0.11,
    );
    return plate(
      pen,
      [
        [x + 0.3, y + 0.08],
        [x + 0.78, y - 0.6],
        [x + 1, y - 0.78],
        [x + 0.45, y + 0.18],
      ],
      "#f1fbff",
    );
  }
  const length = 0.14 + Math.min(weapon.reach, 13) * 0.085;
  limb(
    pen,
    [
      [x, y],
      [x + length, y],
    ],
    STEEL,
    0.04 + Math.min(weapon.damage, 5) * (weapon.reach > 9 ? 0.008 : 0.022),
  );
  limb(
    pen,
    [
      [x, y],
      [x + length * 0.4, y],
    ],
    JOINT,
    0.17,
  );
}

const RANKS = [
  [0.02, -0.2],
  [-0.4, -0.1],
  [0.42, -0.08],
  [-0.2, 0.12],
  [0.22, 0.14],
  [0, 0.3],
];

function drawSquad(pen, unit, stride) {
  const [left, full] = unit.parts.troopers;
  const shown = Math.ceil((left / full) * Math.min(full, RANKS.length));
  for (const [x, y] of RANKS.slice(0, shown)) {
    limb(
      pen,
      [
        [x - 0.07 - stride * 0.06, y],
        [x, y - 0.22],
        [x + 0.07 + stride * 0.06, y],
      ],
      JOINT,
      0.05,
    );
    limb(
      pen,
      [
        [x, y - 0.24],
        [x, y - 0.42],
      ],
      INK[unit.side],
      0.17,
    );
    limb(
      pen,
      [
        [x, y - 0.34],
        [x + 0.27, y - 0.4],
      ],
      STEEL,
      0.03,
    );
    disc(pen, [x + 0.01, y - 0.6], 0.095, SHADES[unit.side]);
    stroke(pen, OUTLINE, 0.04);
  }
}

export function drawWreck(pen, side) {
  disc(pen, [0, 0], 0.62, "#0c0a0888", 0.6);
  plate(
    pen,
    [
      [-0.4, 0.1],
      [-0.26, -0.26],
      [0.1, -0.16],
      [0.04, 0.16],
    ],
    "#3a3f47",
  );
  plate(
    pen,
    [
      [0.06, 0.02],
      [0.24, -0.3],
      [0.42, 0.1],
    ],
    SHADES[side],
  );
}
