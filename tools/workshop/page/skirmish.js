// A skirmish on the map: zones, units, and each frame's events acted out one after another.

import { paintBoard } from "board.js";
import { traits, unitCard } from "cards.js";
import { h, spaced } from "dom.js";
import { ATTACKS, drawEffect } from "effects.js";
import { drawBase, drawFigure, drawWreck } from "figures.js";
import { Hexes, isSame } from "hexes.js";
import { INK, TAU, between, clamp, disc, healthInk, label, line, stroke } from "ink.js";
import { Tiles } from "tiles.js";

const WALKS = new Set(["move", "boost"]);
const LEAST_FIGURE_PIXELS = 8;
const LEAST_HEX_PIXELS = 12; // A board that would be smaller opens on its units, and not whole.

function secondsOf(event) {
  if (WALKS.has(event.kind))
    return Math.max(event.path.length - 1, 0) * (event.kind === "boost" ? 0.11 : 0.16);
  if (ATTACKS.has(event.kind)) return 0.6;
  return { damage: 0.34, destroyed: 0.7, score: 0.5 }[event.kind] ?? 0.6;
}

export class Skirmish {
  speeds = [0.5, 1, 2, 4, 8, 32];
  usualSpeed = 1;
  closest = 70;
  glideSeconds = 4;
  legend = [["line", INK.zone, "zone: hold it to score"]];
  aim =
    "At the end of a round, a side scores for each zone in which it has more units. A wipe wins.";

  constructor(stage) {
    this.stage = stage;
    this.hexes = new Hexes(stage);
    this.bounds = this.hexes.bounds;
    this.tiles = new Tiles(this.bounds, (...where) => paintBoard(this.hexes, stage, ...where));
  }

  /** Give a new frame its whole cast, and the time that it takes to arrive. */
  absorb(frame, before) {
    frame.cast = { ...before?.cast };
    frame.wrecks = before?.wrecks ?? [];
    frame.holders = before?.holders ?? {};
    frame.seconds = 0;
    frame.beats = frame.events
      .filter((event) => event.acted)
      .map((event) => {
        return { event, start: frame.seconds, end: (frame.seconds += secondsOf(event)) };
      });
    if (frame.events.some((event) => event.kind === "round_end")) frame.holders = {};
    for (const { event } of frame.beats) {
      if (event.kind === "score") frame.holders = { ...frame.holders, [event.zone]: event.side };
    }
    for (const [name, unit] of Object.entries(frame.units)) {
      const death = frame.beats.find(
        ({ event }) => event.kind === "destroyed" && event.unit === name,
      );
      frame.cast[name] = unit ?? { ...frame.cast[name], isLost: true };
      if (death)
        frame.wrecks = [...frame.wrecks, { at: death.event.at, side: frame.cast[name].side }];
    }
  }

  /** What to look at first, on a canvas of this size. */
  action(frame, size) {
    const { left, top, right, bottom } = this.bounds;
    const [across, down] = size.map((pixels) => pixels / LEAST_HEX_PIXELS / 2);
    if (right - left <= 2 * across && bottom - top <= 2 * down) return this.bounds;
    const [column, row] = this.focus(frame) ?? [0, 0];
    const within = (value, low, high) => (low > high ? (low + high) / 2 : clamp(value, low, high));
    const [x, y] = [
      within(column, left + across, right - across),
      within(row, top + down, bottom - down),
    ];
    return { left: x - across, top: y - down, right: x + across, bottom: y + down };
  }

  /** The point to keep in sight: the unit that acts, or else one that may. */
  focus({ cast, active, side }) {
    const standing = Object.values(cast).filter((unit) => !unit.isLost);
    const unit =
      cast[active] ?? standing.find((each) => each.side === side && !each.activated) ?? standing[0];
    return unit && this.point(unit.at);
  }

  clock = (frame) => `Round ${frame.round} of ${this.stage.rounds}`;
  stamp = (event) => event.step;
  point = (at) => this.hexes.point(at);
  placeAt = (point) => this.hexes.at(point);
  placeOf = (name, frame) => (frame.cast[name]?.isLost ? null : frame.cast[name]?.at);

  /** The unit whose figure is drawn over a point, or else the one on the hex there. */
  unitAt(point, frame) {
    const standing = Object.entries(frame.cast).filter(([, unit]) => !unit.isLost);
    const at = this.placeAt(point);
    const isOver = ([, unit]) => {
      const [x, y] = this.point(unit.at);
      return Math.abs(point[0] - x) < 0.45 && point[1] < y && point[1] > y - 1.15;
    };
    return (standing.find(([, unit]) => isSame(unit.at, at)) ?? standing.find(isOver))?.[0];
  }

  describe({ at, unit: name }, frame) {
    const { stage, hexes } = this;
    const unit = frame.cast[name];
    const zone = stage.zones.findIndex((cells) => cells.some((cell) => isSame(cell, at)));
    const ground = at && spaced(stage.terrain_names[stage.terrain[hexes.cell(at)]]);
    return [
      unit &&
        h(
          "div",
          {},
          h("b", {}, `${name} ${spaced(unit.chassis)}`),
          h("div", { className: "dim" }, traits(unit)),
        ),
      at &&
        h(
          "div",
          {},
          `(${at}) level ${hexes.level(at)}, ${ground}`,
          zone >= 0 && `, zone ${zone + 1}`,
        ),
    ];
  }

  drawGround(pen, { frame }, scale) {
    const { hexes } = this;
    pen.lineJoin = pen.lineCap = "round";
    this.stage.zones.forEach((cells, index) => {
      const colour = INK[frame.holders[index + 1]] ?? INK.zone;
      hexes.path(pen, cells);
      pen.fillStyle = `${colour}30`;
      pen.fill();
      hexes.border(pen, cells);
      stroke(pen, "#0d121890", Math.max(0.2, 3.5 / scale));
      stroke(pen, colour, Math.max(0.1, 1.8 / scale));
      label(pen, `Z${index + 1}`, hexes.point(cells[0]), clamp(scale * 0.7, 9, 20), colour);
    });
    for (const { at, side } of frame.wrecks)
      placed(pen, hexes.point(at), 1, () => drawWreck(pen, side));
  }

  drawUnits(pen, { frame, next, blend }, scale, { selected }) {
    const poses = new Map();
    for (const [name, unit] of Object.entries(frame.cast)) {
      const pose = {
        name,
        unit,
        point: this.point(unit.at),
        facing: unit.side === "a" ? 1 : -1,
        fade: 1,
      };
      if (!unit.isLost) poses.set(name, pose);
    }
    const now = blend * next.seconds;
    const begun = blend ? next.beats.filter(({ start }) => start <= now) : [];
    const beats = begun.map(({ event, start, end }) => [
      event,
      clamp((now - start) / (end - start || 1e-9)),
    ]);
    for (const [event, share] of beats) this.#pose(poses, event, share);
    const size = Math.max(1.05, LEAST_FIGURE_PIXELS / scale);
    const ordered = [...poses.values()].sort((one, other) => one.point[1] - other.point[1]);
    for (const pose of ordered)
      this.#drawUnit(pen, pose, size, pose.name === frame.active, pose.name === selected);
    for (const pose of ordered) drawTag(pen, pose, size, scale);
    for (const [event, share] of beats)
      if (share < 1) drawEffect(pen, this, poses, event, share, scale);
  }

  #pose(poses, event, share) {
    const pose = poses.get(event.unit);
    const target = poses.get(event.target);
    if (!pose) return;
    if (WALKS.has(event.kind) && event.path.length > 1) {
      const along = share * (event.path.length - 1);
      const leg = Math.min(Math.floor(along), event.path.length - 2);
      const [from, to] = event.path.slice(leg, leg + 2);
      const climbs = this.hexes.level(from) !== this.hexes.level(to);
      pose.point = between(this.point(from), this.point(to), along - leg);
      pose.hop = climbs ? Math.sin((along - leg) * Math.PI) * (pose.unit.jump ? 0.7 : 0.2) : 0;
      pose.stride = Math.sin(along * TAU);
      pose.facing = Math.sign(this.point(to)[0] - this.point(from)[0]) || pose.facing;
    } else if (ATTACKS.has(event.kind) && target) {
      pose.facing = Math.sign(target.point[0] - pose.point[0]) || pose.facing;
      const lunge = Math.abs(Math.sin(share * Math.PI * Math.min(event.rolls, 3)));
      if (event.kind !== "fire") pose.point = between(pose.point, target.point, 0.3 * lunge);
    } else if (event.kind === "damage" && pose.unit.parts[event.part]) {
      const parts = {
        ...pose.unit.parts,
        [event.part]: [event.left, pose.unit.parts[event.part][1]],
      };
      pose.unit = { ...pose.unit, parts };
      pose.point = [pose.point[0] + Math.sin(share * TAU * 3) * 0.07, pose.point[1]];
    } else if (event.kind === "destroyed") {
      pose.fade = clamp(1 - 2 * share);
    }
  }

  #drawUnit(pen, pose, size, isActive, isSelected) {
    placed(pen, pose.point, size, () => {
      pen.globalAlpha = pose.fade;
      drawBase(pen, pose.unit.side);
      if (isActive || isSelected) {
        disc(pen, [0, 0], 0.92, "#0000", 0.64);
        stroke(pen, isActive ? "#fff" : INK.gold, 0.08);
      }
      pen.translate(0, 0.08 - (pose.hop ?? 0));
      pen.scale(pose.facing, 1);
      drawFigure(pen, pose.unit, this.stage.weapons, {
        stride: pose.stride,
        isFlying: pose.hop > 0,
      });
    });
  }

  /** For each unit, what its card shows and a way to make the card's contents. */
  cards(frame) {
    return Object.entries(frame.cast).map(([name, unit]) => ({
      name,
      side: unit.side,
      classes: unit.isLost ? "lost" : unit.activated && name !== frame.active ? "spent" : "",
      facts: JSON.stringify(unit),
      contents: () => unitCard(name, unit, this.stage.weapons),
    }));
  }
}

function placed(pen, [x, y], size, draw) {
  pen.save();
  pen.translate(x, y);
  pen.scale(size, size);
  draw();
  pen.restore();
}

function drawTag(pen, { name, unit, point: [x, y], fade }, size, scale) {
  if (fade < 1) return;
  const [left, full] = unit.parts.core ?? unit.parts.troopers ?? [1, 1];
  const text = clamp(scale * 0.48, 8, 14);
  const [half, row] = [scale < 7 ? 0.5 * size : (text * 0.95) / scale, y + 0.3 * size];
  const bar = (share) => [
    [x - half, row],
    [x - half + 2 * half * share, row],
  ];
  line(pen, bar(1), "#0d1218", (text * 0.48) / scale);
  line(pen, bar(left / full), healthInk(left / full), (text * 0.26) / scale);
  const plate = unit.stranded || unit.immobilised ? INK.gold : INK[unit.side];
  if (scale >= 7) label(pen, name, [x, row], text, "#0a1016", { plate, rise: -text * 0.9 });
}
