// Shots, strikes, blasts and the words that float over them, in a skirmish.

import { PART_NAMES } from "cards.js";
import { INK, between, clamp, disc, label, line, noise, stroke } from "ink.js";

export const ATTACKS = new Set(["fire", "exchange", "counter", "free_strike"]);
const CALLS = { stall: "STALL", stranded: "STRANDED", immobilised: "IMMOBILISED", fall: "FALL" };

/** `share` is how far through the event it is. */
export function drawEffect(pen, scene, poses, event, share, scale) {
  const chest = (name) =>
    poses.has(name) && [poses.get(name).point[0], poses.get(name).point[1] - 0.8];
  const [from, to] = [chest(event.unit), chest(event.target)];
  const say = (text, point, colour) =>
    point && label(pen, text, point, 14, colour, { rise: scale * 0.8 + 8 + 16 * share });
  if (ATTACKS.has(event.kind) && from && to) {
    for (let roll = 0; roll < event.rolls; roll++) drawBlow(pen, event, roll, from, to, share);
    if (share > 0.55 && event.hits <= event.parried)
      say(event.parried ? "parried" : "miss", to, INK.text);
  } else if (event.kind === "damage") {
    say(`−${event.amount} ${PART_NAMES[event.part] ?? ""}`, from, "#ff8f8f");
  } else if (event.kind === "destroyed" && from) {
    drawBlast(pen, from, 1.9, share);
  } else if (event.kind === "score" && scene.stage.zones[event.zone - 1]) {
    say(`+${event.points}`, scene.point(scene.stage.zones[event.zone - 1][0]), INK[event.side]);
  } else if (event.kind in CALLS) {
    say(CALLS[event.kind], from, INK.gold);
  }
}

/** One shot or strike of several. The first of them are the ones that hit. */
function drawBlow(pen, event, roll, from, to, share) {
  const flight = (share - (0.45 * roll) / event.rolls) / 0.3;
  const isHit = roll < event.hits - event.parried;
  const spread = isHit ? 0.3 : 1.6;
  const aim = to.map((value, axis) => value + (noise(event.step + axis * 99, roll) - 0.5) * spread);
  if (event.kind === "fire" && flight > 0 && flight < 1) {
    const ends = [clamp(flight - 0.25), flight].map((along) =>
      between(from, aim, along * (isHit ? 1 : 1.25)),
    );
    line(pen, ends, "#ffb03a80", 0.24);
    line(pen, ends, "#fff7d6", 0.09);
    disc(pen, between(from, aim, 0.06), 0.35 * (1 - flight), "#ffe9a8");
  } else if (flight > 0 && flight < 1) {
    pen.beginPath();
    pen.arc(...aim, 0.6, roll * 2 + flight * 2, roll * 2 + flight * 2 + 1.6);
    stroke(pen, "#f1fbff", 0.12);
  }
  if (isHit && flight >= 1 && flight < 1.8) drawBlast(pen, aim, 0.65, (flight - 1) / 0.8);
}

function drawBlast(pen, point, radius, share) {
  pen.globalAlpha = 1 - share;
  disc(pen, point, radius * Math.sqrt(share), "#ff7a2a");
  disc(pen, point, radius * Math.sqrt(share) * 0.6, "#fff0b0");
  pen.globalAlpha = 1;
}
