// Where a live match's new frames come from: the server plays a little ahead of the screen.

import { $, toast } from "dom.js";

const PATROL_LEAD_SECONDS = 0.25;

export class Feed {
  #isHalted = false; // By an error or an alert, until the user plays on.
  #isMarkDue = false; // The user has pressed Play, so Undo is to come back here.
  #present = 0; // The frame from which the match last went on.

  constructor(workshop) {
    this.workshop = workshop;
    this.viewer = workshop.viewer;
    $("play").addEventListener("click", () => {
      this.#isHalted = false;
      this.#isMarkDue = true;
    });
  }

  get canGoOn() {
    return !this.viewer.standing.finished && !this.viewer.standing.prompt;
  }

  get hasMore() {
    return this.canGoOn && !this.#isHalted;
  }

  /** Whether the policies are playing on, and the map is keeping up with them. */
  get isRunning() {
    const { playhead } = this.viewer;
    return playhead.isPlaying && playhead.index >= this.#present;
  }

  get leadSeconds() {
    return this.viewer.scene.hexes ? 0 : PATROL_LEAD_SECONDS;
  }

  /** Play on from where the map is, as part of something that can already be undone. */
  run() {
    this.#present = this.viewer.playhead.index;
    this.#isHalted = this.#isMarkDue = false;
    this.viewer.playhead.play();
    this.viewer.refresh();
  }

  async fetch() {
    const { playhead, scene } = this.viewer;
    if (this.workshop.link.isBusy) return;
    const ticks = Math.ceil(playhead.speed * this.leadSeconds * scene.stage.ticks_per_s) || 1;
    await this.#advance({ ticks, marked: this.#isMarkDue });
    // If the user has paused in the meantime, he is still to be in the present.
    if (!playhead.isMoving && playhead.index >= this.#present) this.viewer.seek(playhead.last);
  }

  /** Play one activation, or as far as the next news. */
  async leap() {
    await this.workshop.link.idle;
    await this.#advance({ news_for: this.viewer.eyes, marked: true });
  }

  async #advance(how) {
    const { link, hand } = this.workshop;
    this.#present = this.viewer.playhead.index;
    this.#isMarkDue = false;
    const { error, alert } = await link.act({
      do: "advance",
      alerts: Boolean(hand.alerts),
      ...how,
    });
    this.#isHalted = Boolean(error || alert);
    if (alert) toast(`Paused: ${alert.text}.`);
  }
}
