// The start of the workshop: a viewer whose film comes from the server, and grows as it is played.

import { bindKeys, press } from "controls.js";
import { $, toast } from "dom.js";
import { Feed } from "feed.js";
import { Link, complain } from "link.js";
import { buildLobby } from "lobby.js";
import { Overlays } from "overlays.js";
import { Panel } from "panel.js";
import { PatrolHand } from "patrol_hand.js";
import { Players } from "players.js";
import { SkirmishHand } from "skirmish_hand.js";
import { Viewer } from "viewer.js";

const HANDS = { skirmish: SkirmishHand, patrol: PatrolHand };

class Workshop {
  viewer = new Viewer();
  link = new Link((news) => this.#hear(news));
  feed = new Feed(this);
  overlays = new Overlays(this);
  panel = new Panel(this);
  players = null;
  hand = null;
  match = 0; // Counts the stages that have been set.
  #mostUploadBytes = 0;
  #eyes = "";

  async open() {
    this.viewer.source = this.feed;
    this.#wire();
    const news = await this.link.look();
    if (news.stage) this.#arrive(news);
    else if (!news.error) $("lobby").showModal();
  }

  /** Whether the map shows the match as it stands now, at rest. */
  get isPresent() {
    return this.viewer.playhead.isAtEnd && !this.viewer.playhead.isMoving;
  }

  get canTakeOver() {
    const { playhead, standing } = this.viewer;
    return playhead.isAtEnd || this.feed.isRunning ? !standing.finished : !standing.flaw;
  }

  /** Do something whose outcome is then acted out, and let the policies answer it. */
  async play(action) {
    const news = await this.link.act(action);
    if (!news.error) this.feed.run();
    return news;
  }

  /** Do something whose outcome is shown at once. */
  async jump(action) {
    await this.#halt();
    const news = await this.link.act(action);
    if (!news.error) this.viewer.seek(this.viewer.playhead.last);
    return news;
  }

  /** Go on from the frame that is shown, with these choices of player by side. */
  async takeOver(seats, playsOn = false) {
    const frame = this.feed.isRunning ? null : this.viewer.playhead.index;
    this.#arrive(await this.jump({ do: "takeover", frame, seats }), playsOn);
  }

  async #halt() {
    this.viewer.playhead.settle();
    await this.link.idle;
  }

  /** Show the present. Policies go on unasked only where they keep a human waiting. */
  #arrive(news, playsOn = false) {
    if (news.error) return news;
    this.viewer.seek(this.viewer.playhead.last);
    if (playsOn || (news.humans.length && this.viewer.scene.hexes)) this.feed.run();
    return news;
  }

  #hear({ menu, ...news }) {
    const { viewer } = this;
    if (menu) {
      this.#mostUploadBytes = menu.max_upload_bytes;
      this.players = new Players(this, menu.policies);
      buildLobby(menu, async (match) => this.#arrive(await this.jump({ do: "start", match })));
    }
    if (!news.frames) return;
    if (news.stage) {
      this.match++;
      this.hand = new HANDS[news.stage.ruleset](this);
      viewer.layers = [this.overlays, this.hand, this.players, this.panel];
      toast("");
    }
    viewer.load(news);
    if (news.stage) viewer.seek(viewer.playhead.last);
    const eyes = news.humans.length === 1 && !news.finished ? news.humans[0] : "";
    if (news.stage || eyes !== this.#eyes) $("eyes").value = this.#eyes = eyes;
    $("undo").disabled = !news.can_undo;
    $("redo").hidden = !news.can_redo;
    if (news.stage && news.needs.length) {
      const names = news.needs.join(", ");
      toast(
        `This match has your own ${names}. To play on with that, start with --plugin FILE.py.`,
        { seconds: 20 },
      );
    }
  }

  #wire() {
    const { viewer, link } = this;
    const download = (path, suffix) => () => {
      if (!viewer.scene) return complain("there is no match to export yet");
      const { scenario, seed } = viewer.scene.stage;
      link.download(
        path,
        `${scenario}-${seed}-step-${viewer.playhead.frames.at(-1).step}.${suffix}`,
      );
    };
    $("new").onclick = () => $("lobby").showModal();
    $("import").onclick = () => $("file").click();
    $("file").onchange = () => this.#import($("file").files[0]);
    $("export").onclick = download("save", "hgs");
    $("export-replay").onclick = download("replay", "html");
    $("undo").onclick = () => this.jump({ do: "undo" });
    $("redo").onclick = () => this.jump({ do: "redo" });
    bindKeys(["Enter"], "Enter", "Auto, or March", () => ($("auto") ?? $("march"))?.click());
    bindKeys(["u"], "U", "Undo", press("undo"));
    bindKeys(["r"], "R", "Redo", press("redo"));
    bindKeys(["Escape"], "Esc", "Drop a route, or let go of a squad", () => this.hand.cancel?.());
  }

  async #import(file) {
    if (!file) return;
    $("lobby").close();
    await this.#halt();
    if (file.size <= this.#mostUploadBytes) this.#arrive(await this.link.upload(file));
    else
      complain(
        `an upload may have ${this.#mostUploadBytes >> 20} MiB; use \`highground play FILE\``,
      );
    $("file").value = "";
  }
}

const workshop = (window.workshop = new Workshop());
window.viewer = workshop.viewer;
workshop.open();
