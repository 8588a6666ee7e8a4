// The viewer: a film on the map, and the controls that move through it.

import { Cards } from "cards.js";
import { Chronicle } from "chronicle.js";
import { wireControls } from "controls.js";
import { $, fill, h, toast } from "dom.js";
import { INK, clamp } from "ink.js";
import { Lens } from "lens.js";
import { Patrol } from "patrol.js";
import { Playhead } from "playhead.js";
import { Skirmish } from "skirmish.js";

const SCENES = { skirmish: Skirmish, patrol: Patrol };

/**
 * The workshop adds `layers`, each with any of `refresh()`, `drawGround(pen, scale)`,
 * `drawOver(pen, scale)`, `describe(spot)`, `legend()` and `click(spot, isAgain)`; and a `source`
 * of more frames, which is a `Feed`.
 */
export class Viewer {
  playhead = new Playhead();
  layers = [];
  source = null;
  scene = null;
  standing = null;
  selected = null;
  hover = null; // The spot under the pointer: {at, unit, point, pixel}.
  isIdle = false; // Nothing is moving, and the map is sharp.
  #pen = $("map").getContext("2d", { alpha: false });
  #frameAsked = false;
  #lastTime = null;
  #shown = "";
  #followed = null;

  constructor() {
    this.lens = new Lens($("map"), {
      moved: () => this.redraw(),
      hovered: (point, pixel) => this.#hover(point, pixel),
      clicked: (...where) => this.#click(...where),
    });
    wireControls(this);
  }

  get frame() {
    return this.playhead.moment.frame;
  }

  get eyes() {
    return this.scene.hasSecrets ? $("eyes").value : "";
  }

  /** Who played a side at the frame that is shown. */
  policyOf(side) {
    const isHis = ([step, whose]) => whose === side && step <= this.frame.step;
    const seating = this.playhead.isAtEnd ? null : this.standing.seatings.findLast(isHis);
    return seating?.[2] ?? this.standing.policies[side];
  }

  /** Take in a film or, with no `stage`, the frames that follow the first `kept`. */
  load({ stage, kept = 0, frames, ...standing }) {
    const { playhead } = this;
    if (stage) this.#setStage(stage);
    playhead.frames.length = kept;
    for (const frame of frames) {
      frame.before = playhead.frames.at(-1);
      this.scene.absorb(frame, frame.before);
      playhead.frames.push(frame);
    }
    if (stage) {
      const opening = playhead.frames.at(this.source ? -1 : 0);
      this.lens.frame(this.scene.bounds, this.scene.closest, (size) =>
        this.scene.action(opening, size),
      );
    }
    if (playhead.position > kept - 1) playhead.seek(kept - 1);
    this.chronicle.update(playhead.frames, kept);
    this.standing = standing;
    $("scrubber").max = playhead.last;
    $("hash").textContent = `Hash ${standing.hash}`;
    if (stage && standing.flaw)
      toast(`Shown from its events alone: ${standing.flaw}.`, { seconds: 20 });
    this.refresh();
  }

  #setStage(stage) {
    const scene = (this.scene = new SCENES[stage.ruleset](stage));
    this.cards = new Cards((name) => this.#pickCard(name));
    this.chronicle = new Chronicle(scene, (index) => this.seek(index));
    this.selected = this.hover = null;
    this.playhead.seek(0);
    document.title = `${stage.name} · Highground`;
    document.body.classList.remove("empty");
    $("title").textContent = stage.name;
    $("subtitle").textContent = `${stage.ruleset}, seed ${stage.seed}`;
    $("aim").textContent = scene.aim;
    $("eyes").hidden = !scene.hasSecrets;
    for (const side of "ab") $(`roster-${side}`).textContent = stage.rosters[side];
    fill(
      $("speed"),
      scene.speeds.map((speed) => h("option", { value: speed }, `${speed}×`)),
    );
    $("speed").value = this.playhead.speed = scene.usualSpeed;
  }

  // Moving through the film

  seek(index) {
    this.playhead.seek(index);
    this.refresh();
  }

  play() {
    if (this.playhead.isAtEnd && this.standing.finished) this.playhead.seek(0);
    this.playhead.play();
    this.refresh();
  }

  /** In a live match, what little has been fetched ahead is skipped, so that the user can act. */
  pause() {
    const { playhead, source } = this;
    const near = 3 * (source?.leadSeconds ?? 0) * playhead.speed;
    const isLive =
      playhead.isPlaying && source && playhead.secondsTo(playhead.last, near + 1) <= near;
    this.seek(isLive ? playhead.last : Math.ceil(playhead.position));
  }

  async next() {
    const { playhead, source } = this;
    playhead.settle();
    const isLeap = playhead.isAtEnd && source?.canGoOn;
    if (isLeap) await source.leap();
    playhead.glide(
      isLeap ? playhead.last : playhead.nextStop(1, this.eyes),
      this.scene.glideSeconds,
    );
    this.refresh();
  }

  // Drawing

  /** Something other than the lens has changed. */
  refresh() {
    this.#shown = "";
    this.redraw();
  }

  redraw() {
    this.isIdle = false;
    if (this.#frameAsked) return;
    this.#frameAsked = true;
    requestAnimationFrame((time) => this.#animate(time));
  }

  #animate(time) {
    const { playhead, source } = this;
    this.#frameAsked = false;
    if (!this.scene) return this.#clear();
    const seconds = clamp((time - (this.#lastTime ?? time)) / 1000, 0, 0.25);
    playhead.tick(seconds);
    if (playhead.isPlaying) {
      const lead = (source?.leadSeconds ?? 0) * playhead.speed;
      if (source?.hasMore) playhead.secondsTo(playhead.last, lead + 1) <= lead && source.fetch();
      else if (playhead.isAtEnd) playhead.seek(playhead.last);
    }
    const state = `${playhead.index} ${playhead.isMoving} ${playhead.isPlaying}`;
    if (state !== this.#shown) this.#showPanels();
    this.#shown = state;
    const isMoving = this.lens.tick(seconds) || playhead.isMoving;
    const isSharp = this.#draw();
    this.#lastTime = isMoving ? time : null;
    if (isMoving || !isSharp) this.redraw();
    this.isIdle = !this.#frameAsked;
  }

  #clear() {
    this.#pen.resetTransform();
    this.#pen.fillStyle = INK.night;
    this.#pen.fillRect(0, 0, $("map").width, $("map").height);
  }

  #draw() {
    const { scene, lens, playhead, selected, eyes } = this;
    const [pen, { scale }, { moment, speed }] = [this.#pen, lens, playhead];
    this.#clear();
    lens.aim(pen);
    const isSharp = scene.tiles.draw(pen);
    scene.drawGround(pen, moment, scale, { selected, eyes });
    for (const layer of this.layers) layer.drawGround?.(pen, scale);
    scene.drawUnits(pen, moment, scale, { selected, eyes, speed });
    for (const layer of this.layers) layer.drawOver?.(pen, scale);
    return isSharp;
  }

  #showPanels() {
    const { scene, playhead, frame, standing, source } = this;
    const isOver = standing.finished && playhead.isAtEnd;
    const isLive = Boolean(source) && playhead.isAtEnd && !standing.finished;
    $("clock").textContent = scene.clock(frame);
    frame.score.forEach((points, side) => ($(`score-${"ab"[side]}`).textContent = points));
    $("scrubber").value = playhead.index;
    $("play").textContent = playhead.isPlaying ? "Pause" : isLive ? "Play" : "Play replay";
    $("play").disabled = isLive && !playhead.isPlaying && !source.canGoOn;
    $("back").disabled = !playhead.position;
    $("next").disabled = playhead.isAtEnd && !source?.canGoOn;
    Object.assign($("banner"), {
      hidden: !isOver,
      textContent: standing.verdict,
      className: standing.winner ?? "",
    });
    document.body.dataset.eyes = this.eyes;
    this.cards.show(scene.cards(frame, this.eyes), this.selected ?? frame.active);
    this.chronicle.show(playhead.index);
    const focus = frame !== this.#followed && scene.focus?.(frame);
    this.#followed = frame;
    if (focus) this.lens.reveal(focus);
    if (this.hover) this.hover = this.#spot(this.hover.point, this.hover.pixel);
    for (const layer of this.layers) layer.refresh?.();
    const keys = [...scene.legend, ...this.layers.flatMap((layer) => layer.legend?.() ?? [])];
    fill(
      $("legend"),
      keys.map(([className, color, text]) =>
        h("span", {}, h("i", { className, style: { color } }), text),
      ),
    );
    this.#showTip();
  }

  // The pointer

  #spot(point, pixel) {
    const { scene } = this;
    return {
      point,
      pixel,
      at: scene.placeAt(point),
      unit: scene.unitAt(point, this.frame, this.lens.scale, this.eyes),
    };
  }

  #hover(point, pixel) {
    if (!this.scene) return;
    const before = this.hover;
    this.hover = point && this.#spot(point, pixel);
    isSameSpot(before, this.hover) ? this.#showTip() : this.refresh();
  }

  /** A finger cannot hover, so its first tap only points, and `isAgain` is false. */
  #click(point, pixel, isTouch) {
    if (!this.scene) return;
    const spot = this.#spot(point, pixel);
    const isAgain = !isTouch || isSameSpot(this.hover, spot);
    this.hover = spot;
    if (!this.layers.some((layer) => layer.click?.(spot, isAgain))) this.selected = spot.unit;
    this.refresh();
  }

  #pickCard(name) {
    const at = this.scene.placeOf(name, this.frame, this.eyes);
    if (!this.layers.some((layer) => layer.click?.({ unit: name }, true)))
      this.selected = this.selected === name ? null : name;
    if (at) this.lens.reveal(this.scene.point(at));
    $("stage").scrollIntoView({ block: "nearest" });
    this.refresh();
  }

  #showTip() {
    const { hover } = this;
    const tip = $("tip");
    if (hover)
      fill(
        tip,
        this.scene.describe(hover, this.frame, this.eyes),
        this.layers.map((layer) => layer.describe?.(hover)),
      );
    tip.hidden = !hover || !tip.hasChildNodes();
    if (tip.hidden) return;
    // It keeps to a corner away from the pointer, where it hides nothing that is being chosen.
    const [isLeft, isHigh] = hover.pixel.map((place, axis) => place < this.lens.size[axis] / 2);
    tip.className = `${isLeft ? "right" : "left"} ${isHigh ? "low" : "high"}`;
  }
}

const isSameSpot = (one, other) =>
  String(one?.at) === String(other?.at) && one?.unit === other?.unit;
