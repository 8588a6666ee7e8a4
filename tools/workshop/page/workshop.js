// The start of the workshop: a viewer whose film comes from the server, and grows as it is played.

import { $, button, fill, h, toast } from "dom.js";
import { Link, complain } from "link.js";
import { HUMAN, PolicyPicker, buildLobby } from "lobby.js";
import { Overlays } from "overlays.js";
import { PatrolHand } from "patrol_hand.js";
import { SkirmishHand } from "skirmish_hand.js";
import { Viewer } from "viewer.js";

const HANDS = { skirmish: SkirmishHand, patrol: PatrolHand };
const OWN = {
  name: "each side's own",
  summary: "For a human, the default policy.",
  parameters: {},
};
const PATROL_LEAD_SECONDS = 0.25; // How far ahead of the screen a running patrol is played.
const MOST_TICKS = 6000;

class Workshop {
  viewer = new Viewer();
  link = new Link((news) => this.#hear(news));
  overlays = new Overlays(this);
  match = 0; // Counts the stages that have been set.
  advisor = null; // The policy for Auto and for scores, if one has been chosen.
  #menu;
  #pickers;
  #isHalted = false; // By an error or an alert, until the user plays on.
  #panelShown = "";
  #present = 0; // The frame from which the match last went on.

  async open() {
    document.body.classList.add("empty");
    this.viewer.source = this;
    this.#wire();
    const news = await this.link.look();
    if (news.stage) this.#arrive();
    else if (!news.error) $("lobby").showModal();
  }

  /** Whether the map shows the match as it stands now, at rest. */
  get isPresent() {
    return this.viewer.playhead.isAtEnd && !this.viewer.playhead.isMoving;
  }

  /** Whether the policies are playing on, and the map is keeping up with them. */
  get isRunning() {
    const { playhead } = this.viewer;
    return playhead.isPlaying && playhead.index >= this.#present;
  }

  // As the viewer's source of frames

  get canGoOn() {
    return !this.viewer.standing.finished && !this.viewer.standing.prompt;
  }

  get hasMore() {
    return this.canGoOn && (!this.#isHalted || !this.viewer.playhead.isPlaying);
  }

  get leadSeconds() {
    return this.viewer.scene.hexes ? 0 : PATROL_LEAD_SECONDS;
  }

  async fetch(isLeap) {
    if (this.link.isBusy) return;
    const { playhead, scene } = this.viewer;
    const seconds = isLeap ? 30 : playhead.speed * this.leadSeconds;
    const ticks = Math.min(Math.ceil(seconds * (scene.stage.ticks_per_s ?? 0)) || 1, MOST_TICKS);
    this.#present = playhead.index;
    const { error, alert } = await this.link.act({
      do: "advance",
      ticks,
      alerts: Boolean(this.hand.alerts),
    });
    this.#isHalted = Boolean(error || alert);
    if (alert) toast(`Paused: ${alert.text}.`);
    if (!isLeap && !playhead.isMoving && playhead.index >= this.#present)
      this.viewer.seek(playhead.last);
  }

  // Changing the match

  /** Do something whose outcome is then acted out, and let the policies answer it. */
  async play(action) {
    this.#present = this.viewer.playhead.last;
    const news = await this.link.act(action);
    if (!news.error) this.viewer.playhead.play();
    return news;
  }

  /** Do something whose outcome is shown at once. */
  async jump(action) {
    this.viewer.playhead.settle();
    await this.link.idle;
    const news = await this.link.act(action);
    if (!news.error) this.viewer.seek(this.viewer.playhead.last);
    return news;
  }

  auto() {
    return this.play({ do: "auto", policy: this.advisor });
  }

  async #replace(change) {
    const news = await change;
    if (!news.error) this.#arrive();
    return news;
  }

  /** Show the present. Policies go on unasked only where they keep a human waiting. */
  #arrive() {
    const { viewer } = this;
    const { humans, finished } = viewer.standing;
    viewer.seek(viewer.playhead.last);
    $("eyes").value = humans.length === 1 && !finished ? humans[0] : "";
    this.#present = viewer.playhead.last;
    if (humans.length && viewer.scene.hexes && this.canGoOn) viewer.play();
  }

  #hear({ menu, ...news }) {
    const { viewer } = this;
    if (menu) this.#setMenu(menu);
    if (!news.frames) return;
    if (news.stage) {
      this.match++;
      this.hand = new HANDS[news.stage.ruleset](this);
      viewer.layers = [this.overlays, this.hand, { refresh: () => this.#showPanel() }];
    }
    const policies = viewer.standing?.policies;
    viewer.load(news);
    if (news.stage) viewer.seek(viewer.playhead.last);
    for (const side of "ab") {
      if (news.error || policies?.[side] !== news.policies[side])
        this.#pickers[side].show(news.policies[side]);
    }
    if (news.finished) $("eyes").value = "";
    $("undo").disabled = !news.can_undo;
    if (news.stage && news.needs.length) {
      toast(
        `To play on, this match needs your own ${news.needs.join(", ")}: start with --plugin FILE.py.`,
        { seconds: 20 },
      );
    }
  }

  #setMenu(menu) {
    this.#menu = menu;
    buildLobby(menu, (match) => this.#replace(this.jump({ do: "start", match })));
    const picker = (side) => {
      const seat = (policy) => this.#replace(this.jump({ do: "seat", side, policy }));
      const made = new PolicyPicker(
        `Policy of side ${side.toUpperCase()}`,
        [HUMAN, ...menu.policies],
        seat,
      );
      fill($(`player-${side}`), made.element);
      return made;
    };
    this.#pickers = { a: picker("a"), b: picker("b") };
    const advise = (choice) => {
      this.advisor = choice.name === OWN.name ? null : choice;
      this.viewer.refresh();
    };
    $("advice").append(
      new PolicyPicker("Policy for Auto and scores", [OWN, ...menu.policies], advise).show(OWN.name)
        .element,
    );
  }

  // The bar under the map

  #showPanel() {
    const { side = "", question, answers = [] } = this.hand.panel() ?? this.#watching();
    const made = [h("span", {}, question), h("span", {}, answers)];
    // The same buttons are left in place, or one that is being pressed would vanish.
    const shown = JSON.stringify([
      ...made.map((part) => part.textContent),
      this.viewer.standing.prompt && this.link.revision,
    ]);
    if (shown === this.#panelShown) return;
    this.#panelShown = shown;
    $("prompt").className = side;
    fill($("question"), ...made[0].childNodes);
    fill($("answers"), ...made[1].childNodes);
  }

  #watching() {
    const { playhead, standing } = this.viewer;
    const takeOver = (side) => () =>
      this.#replace(this.jump({ do: "takeover", frame: playhead.index, side }));
    const seats = [..."ab"].map((side) =>
      button(`Take over as ${side.toUpperCase()}`, takeOver(side)),
    );
    if (this.isRunning)
      return { question: "Playing…", answers: standing.humans.length ? [] : seats };
    if (!playhead.isAtEnd) {
      const answers = [
        ...seats,
        button("Play on from here", takeOver(null)),
        button("To the end", () => this.viewer.seek(playhead.last)),
      ];
      return {
        question: "Looking back. Taking over drops what came later; Undo brings it back.",
        answers,
      };
    }
    if (standing.finished)
      return { question: `${standing.outcome.split(" Hash")[0]} Step back to take over.` };
    return { question: "Paused. Play lets the policies go on.", answers: seats };
  }

  #wire() {
    const { viewer, link } = this;
    const named = (suffix) => {
      const { scenario, seed } = viewer.scene.stage;
      return `${scenario}-${seed}-step-${viewer.playhead.frames.at(-1).step}.${suffix}`;
    };
    $("new").onclick = () => $("lobby").showModal();
    $("import").onclick = () => $("file").click();
    $("file").onchange = () => this.#import($("file").files[0]);
    $("export").onclick = () => viewer.scene && link.download("save", named("hgs"));
    $("export-replay").onclick = () => viewer.scene && link.download("replay", named("html"));
    $("undo").onclick = () => this.jump({ do: "undo" });
    $("play").addEventListener("click", () => (this.#isHalted = false));
    viewer.bind(["Enter"], "Enter", "Auto, or March", () => ($("auto") ?? $("march"))?.click());
    viewer.bind(["u"], "U", "Undo", () => $("undo").click());
    viewer.bind(["Escape"], "Esc", "Drop a route, or let go of a squad", () =>
      this.hand.cancel?.(),
    );
  }

  async #import(file) {
    if (!file) return;
    $("lobby").close();
    const most = this.#menu.max_upload_bytes;
    this.viewer.playhead.settle();
    await this.link.idle;
    if (file.size > most)
      complain(
        `that file is over the ${most >> 20} MiB that may be uploaded; open it with \`highground play FILE\``,
      );
    else await this.#replace(this.link.upload(file));
    $("file").value = "";
  }
}

const workshop = (window.workshop = new Workshop());
window.viewer = workshop.viewer;
workshop.open();
