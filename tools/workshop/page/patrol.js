// A patrol on the map: zones, routes planned and walked, soldiers, and fire.

import { bytesOf, h, sideOf, spaced } from "dom.js";
import { INK, between, clamp, disc, label, lerp, line, noise, stroke, trace } from "ink.js";
import { apart } from "lens.js";
import { CLIFF_INK, Relief } from "relief.js";
import { Tiles } from "tiles.js";

const [SEEN, SUPPRESSED, PINNED] = [1, 2, 4];
const DOINGS = { march: "marching", observe: "moving to an OP", withdraw: "withdrawing" };
const PLAN_INKS = { a: "#d8f0ff", b: "#ffe6cf" };
const TRACK_CELLS = 0.7; // Between the points of a walked track.
const TRACER_SECONDS = 3; // Of the match. Slowed down, a tracer lasts a quarter of a real one.
const FLAG_PIXELS = 24;

export const minutesOf = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export class Patrol {
  speeds = [1, 4, 15, 30, 60, 120, 300];
  usualSpeed = 30;
  glideSeconds = 0.7;
  hasSecrets = true;
  aim = "Each minute, a side scores for each zone in which it alone has soldiers. A wipe wins.";

  constructor(stage) {
    this.stage = stage;
    this.closest = Math.max(30, 600 / Math.max(stage.width, stage.height));
    this.relief = new Relief(stage);
    this.bounds = { left: -0.5, top: -0.5, right: stage.width - 0.5, bottom: stage.height - 0.5 };
    this.tiles = new Tiles(this.bounds, (...where) => this.relief.paint(...where));
    this.legend = [
      ["dashes", INK.text, "planned"],
      ["line", INK.a, "walked"],
      ["line", INK.gold, "fire"],
      ["", CLIFF_INK, "cliff"],
      ["line", INK.dim, `${this.relief.contour} m contours`],
    ];
  }

  /** Give a new frame its whole cast. Lists that only grow are linked, the newest first. */
  absorb(frame, before) {
    const merged = (all = {}, changes) =>
      Object.keys(changes).length ? { ...all, ...changes } : all;
    const lost = Object.entries(frame.squads).map(([name, squad]) => [
      name,
      squad ?? { ...before.cast[name], isLost: true },
    ]);
    frame.cast = merged(before?.cast, Object.fromEntries(lost));
    frame.plans = merged(before?.plans, frame.routes);
    frame.seconds = Math.max(frame.step - (before?.step ?? 0), 0) / this.stage.ticks_per_s;
    frame.men = new Int32Array(bytesOf(frame.men).buffer);
    frame.fallen = before?.fallen;
    frame.holders = before && this.#minute(before) === this.#minute(frame) ? before.holders : {};
    for (const event of frame.events.filter(({ acted }) => acted)) {
      if (event.kind === "wia" || event.kind === "kia")
        frame.fallen = { event, earlier: frame.fallen };
      if (event.kind === "score") frame.holders = { ...frame.holders, [event.zone]: event.side };
    }
    frame.tracks = before?.tracks ?? {};
    const walked = {};
    for (const [name, [{ at }]] of this.#files(frame)) {
      const track = frame.tracks[name];
      if (!track || apart(track.at, at) > TRACK_CELLS) walked[name] = { at, earlier: track };
    }
    frame.tracks = merged(frame.tracks, walked);
    frame.pastPlans = before?.pastPlans;
    for (const [name, route] of Object.entries(frame.routes)) {
      if (route) frame.pastPlans = { name, route, earlier: frame.pastPlans };
    }
  }

  #minute = (frame) => Math.floor(frame.step / this.stage.ticks_per_s / 60);

  /** Each squad's soldiers, the leader first. */
  #files({ men, cast }) {
    const names = new Map(Object.entries(cast).map(([name, { id }]) => [id, name]));
    const files = new Map();
    for (let index = 0; index < men.length; index += 4) {
      const [name, flags] = [names.get(men[index]), men[index + 1]];
      const at = [men[index + 2] / this.stage.per_cell, men[index + 3] / this.stage.per_cell];
      if (!files.has(name)) files.set(name, []);
      files.get(name).push({ number: flags >> 3, flags, at });
    }
    return files;
  }

  /** The same, part of the way to the next frame, and without those whom `eyes` cannot see. */
  #filesInSight({ frame, next = frame, blend = 0 }, eyes) {
    const [files, later] = [this.#files(frame), this.#files(next)];
    for (const [name, file] of files) {
      const shown = file.filter(({ flags }) => !isHidden(name, eyes) || flags & SEEN);
      for (const man of shown) {
        man.at = between(
          man.at,
          later.get(name)?.find(({ number }) => number === man.number)?.at ?? man.at,
          blend,
        );
      }
      shown.length ? files.set(name, shown) : files.delete(name);
    }
    return files;
  }

  /** What to look at first: the zones, and where the squads are. */
  action(frame) {
    const points = [
      ...this.stage.zones.map(({ at }) => at),
      ...[...this.#files(frame).values()].map(([{ at }]) => at),
    ];
    const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
    const margin = 30 + 0.08 * (Math.max(...xs) - Math.min(...xs));
    return {
      left: Math.max(Math.min(...xs) - margin, this.bounds.left),
      top: Math.max(Math.min(...ys) - margin, this.bounds.top),
      right: Math.min(Math.max(...xs) + margin, this.bounds.right),
      bottom: Math.min(Math.max(...ys) + margin, this.bounds.bottom),
    };
  }

  clock = (frame) => `${this.stamp(frame)} of ${this.stage.minutes}:00`;
  stamp = ({ step }) => minutesOf(step / this.stage.ticks_per_s);
  point = (at) => at;
  placeOf = (name, frame, eyes) => this.#filesInSight({ frame }, eyes).get(name)?.[0].at;

  placeAt([x, y]) {
    const { left, top, right, bottom } = this.bounds;
    return x > left && x < right && y > top && y < bottom ? [Math.round(x), Math.round(y)] : null;
  }

  unitAt(point, frame, scale, eyes) {
    const files = this.#filesInSight({ frame }, eyes);
    let best = { pixels: 13 };
    for (const [name, flag] of flagsOf(files, scale)) {
      const pixels = Math.min(
        ...[flag, ...files.get(name).map(({ at }) => at)].map((at) => apart(at, point) * scale),
      );
      if (pixels < best.pixels) best = { name, pixels };
    }
    return best.name;
  }

  describe({ at, unit: name }, frame, eyes) {
    const plan = !isHidden(name, eyes) && frame.plans[name];
    return [
      name &&
        h(
          "div",
          {},
          h("b", {}, name),
          " ",
          doing(name, frame.cast[name], eyes),
          plan && h("div", { className: "dim" }, measures(plan)),
        ),
      at && h("div", {}, `(${at}) ${this.relief.describe(at)}`),
    ];
  }

  drawGround(pen, { frame }, scale, { selected, eyes }) {
    pen.lineJoin = pen.lineCap = "round";
    for (const [name, at] of Object.entries(this.stage.landmarks)) {
      if (this.stage.zones.some((zone) => zone.name === name) || scale < 2) continue;
      disc(pen, at, 2.5 / scale, INK.text);
      label(pen, spaced(name), at, 10, INK.text, { rise: name === "base" ? -10 : 10 });
    }
    for (const { name, at, radius } of this.stage.zones) {
      const colour = (Object.hasOwn(frame.holders, name) && INK[frame.holders[name]]) || INK.zone;
      disc(pen, at, radius, `${colour}30`);
      stroke(pen, "#0d121890", 3.5 / scale);
      stroke(pen, colour, 1.6 / scale);
      label(pen, spaced(name), [at[0], at[1] + radius], 11, colour, { rise: -9 });
    }
    for (const { name, route } of linked(frame.pastPlans)) {
      if (name === selected && !isHidden(name, eyes))
        line(pen, route.points, "#ffffff70", 1.2 / scale, [2 / scale, 4 / scale]);
    }
    for (const [name, squad] of Object.entries(frame.cast)) {
      if (isHidden(name, eyes)) continue;
      pen.globalAlpha = !selected || name === selected ? 1 : 0.45;
      pen.beginPath();
      for (const { at } of linked(frame.tracks[name])) pen.lineTo(...at);
      if (name === selected) stroke(pen, "#0d1218a0", 5 / scale);
      stroke(pen, `${INK[squad.side]}d0`, (name === selected ? 3 : 1.8) / scale);
      if (frame.plans[name]) drawPlan(pen, frame.plans[name].points, PLAN_INKS[squad.side], scale);
    }
    pen.globalAlpha = 1;
    for (const { event } of linked(frame.fallen)) drawCasualty(pen, event, scale);
  }

  drawUnits(pen, moment, scale, { selected, eyes, speed }) {
    const files = this.#filesInSight(moment, eyes);
    const radius = clamp(0.5 * scale, 2.4, 7) / scale;
    this.#drawFire(pen, moment, scale, speed, eyes);
    const flags = flagsOf(files, scale);
    for (const [name, flag] of flags)
      line(pen, [files.get(name)[0].at, flag], "#0a0e14", 1.3 / scale);
    for (const [name, file] of files) {
      for (const man of file) disc(pen, man.at, radius + 1.2 / scale, "#0a0e14");
      for (const man of file) {
        disc(pen, man.at, radius, INK[sideOf(name)]);
        if (man.flags & SUPPRESSED)
          disc(pen, man.at, radius * (man.flags & PINNED ? 0.7 : 0.4), "#fff0b0");
      }
    }
    for (const [name, squad] of Object.entries(moment.frame.cast)) {
      if (squad.seen_at && !squad.isLost && !files.has(name))
        label(pen, `${name}?`, squad.seen_at, 11, INK[squad.side]);
    }
    for (const [name, flag] of flags) {
      const squad = moment.frame.cast[name];
      const isPost = squad.order === "observe" && !squad.moving && !isHidden(name, eyes);
      const style = { plate: INK[squad.side], halo: name === selected ? "#fff" : undefined };
      label(pen, isPost ? `${name} ▲` : name, flag, name === selected ? 14 : 11, "#0a1016", style);
    }
  }

  /** Of the enemy's fire, a side is shown only where it lands. */
  #drawFire(pen, { frame, next, blend }, scale, speed, eyes) {
    const now = lerp(frame.step, next.step, blend);
    const life = this.stage.ticks_per_s * clamp(speed / 4, blend ? 0 : 2, TRACER_SECONDS);
    for (let each = next; each && each.step >= now - life; each = each.before) {
      for (const [step, side, isHit, ...ends] of each.shots) {
        const age = (now - step) / life;
        if (age < 0 || age > 1) continue;
        const to = ends
          .slice(2)
          .map((value, axis) => value + (isHit ? 0 : noise(step, axis) * 2 - 1));
        const from = between(ends.slice(0, 2), to, eyes && eyes !== "ab"[side] ? 0.8 : 0);
        const streak = [age * 0.85, age * 0.85 + 0.15].map((share) => between(from, to, share));
        pen.globalAlpha = 1 - age * 0.6;
        line(pen, [from, to], `${INK.gold}70`, 1 / scale);
        line(pen, streak, isHit ? INK.bad : "#fff3c4", 1.8 / scale);
      }
    }
    pen.globalAlpha = 1;
  }

  /** For each squad, what its card shows and a way to make the card's contents. */
  cards(frame, eyes) {
    const files = this.#files(frame);
    const fates = new Map(
      [...linked(frame.fallen)].map(({ event }) => [`${event.unit} ${event.soldier}`, event.kind]),
    );
    return Object.entries(frame.cast).map(([name, squad]) => {
      const pips = Array.from({ length: squad.full }, (_, index) => {
        const man = files.get(name)?.find(({ number }) => number === index + 1);
        if (!man) return fates.get(`${name} ${index + 1}`) ?? "wia";
        if (isHidden(name, eyes)) return man.flags & SEEN ? "fit" : "unknown";
        return man.flags & SUPPRESSED ? "suppressed" : "fit";
      });
      const words = doing(name, squad, eyes);
      const contents = () => [
        h("span", { className: "name" }, h("b", {}, name), h("span", {}, words)),
        h(
          "span",
          { className: "pips" },
          pips.map((pip) => h("i", { className: pip, title: pip })),
        ),
      ];
      return {
        name,
        side: squad.side,
        classes: squad.isLost ? "squad lost" : "squad",
        facts: `${words} ${pips}`,
        contents,
      };
    });
  }
}

const isHidden = (name, eyes) => Boolean(eyes) && sideOf(name) !== eyes;

function* linked(item) {
  for (; item; item = item.earlier) yield item;
}

function doing(name, squad, eyes) {
  if (squad.isLost) return "out of the fight";
  if (isHidden(name, eyes)) return squad.seen_at ? "spotted" : "not spotted";
  const task = squad.moving
    ? DOINGS[squad.order]
    : squad.order === "observe"
      ? "observing"
      : "holding";
  return [task, squad.engaged && "in contact", squad.stranded && "stranded"]
    .filter(Boolean)
    .join(", ");
}

export const measures = ({ length_m, climb_m, time_s }) =>
  `${length_m} m, ${climb_m} m of climb, ${minutesOf(time_s)} on foot`;

/** Where each squad's flag flies: over its leader, and stacked over any that is there already. */
function flagsOf(files, scale) {
  const flags = new Map();
  for (const [name, [{ at }]] of files) {
    const flag = [at[0] + (sideOf(name) === "a" ? 14 : -14) / scale, at[1] - FLAG_PIXELS / scale];
    const isInTheWay = ([x, y]) =>
      Math.abs(x - flag[0]) * scale < 26 && Math.abs(y - flag[1]) * scale < 14;
    for (let tries = 0; tries < 4 && [...flags.values()].some(isInTheWay); tries++)
      flag[1] -= 16 / scale;
    flags.set(name, flag);
  }
  return flags;
}

export function drawPlan(pen, points, colour, scale, width = 1.5) {
  pen.beginPath();
  trace(pen, points);
  const dashes = [5 / scale, 5 / scale];
  stroke(pen, "#0d121880", (width + 1.8) / scale, dashes);
  stroke(pen, colour, width / scale, dashes);
  if (!points.length) return;
  disc(pen, points.at(-1), 4 / scale, "#0d121880");
  stroke(pen, colour, 1.5 / scale);
}

function drawCasualty(pen, { kind, unit, at: [x, y] }, scale) {
  const arm = clamp(0.3 * scale, 2.5, 5) / scale;
  const [across, down] = kind === "kia" ? [arm, arm] : [arm * 1.2, 0];
  pen.beginPath();
  trace(pen, [
    [x - across, y - down],
    [x + across, y + down],
  ]);
  trace(pen, [
    [x + down, y - across],
    [x - down, y + across],
  ]);
  stroke(pen, "#0a0e14", 3.4 / scale);
  stroke(pen, kind === "kia" ? INK.bad : (PLAN_INKS[sideOf(unit)] ?? INK.text), 1.6 / scale);
}
