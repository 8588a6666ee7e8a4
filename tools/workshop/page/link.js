// The line to the server. Changes go one at a time, each with the revision that it is meant for.

import { toast } from "dom.js";

const SLOW_MS = 900;
const SLOW = "Working… The first match of each kind compiles for up to half a minute.";

export class Link {
  revision = null;
  isBusy = false; // With a change.
  idle = null; // A promise that it no longer is.
  waiting = 0; // Requests of any kind.
  #hasComplained = false;

  /** `told(news)` hears how the match stands after each change. */
  constructor(told) {
    this.told = told;
  }

  look = () => this.#change("state");
  act = (action) => this.#change(`act?revision=${this.revision}`, JSON.stringify(action));
  upload = (file) => this.#change(`upload?revision=${this.revision}`, file);
  ask = (question) => this.#request(`ask?revision=${this.revision}`, JSON.stringify(question));

  async download(path, name) {
    const { file, error } = await this.#request(path);
    if (error) return complain(error);
    const href = URL.createObjectURL(file);
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** Resolves to the news, which has an `error` if nothing was done. */
  async #change(path, body) {
    if (this.isBusy) return { error: "the last request has not been answered yet" };
    this.isBusy = true;
    const { promise, resolve } = Promise.withResolvers();
    this.idle = promise;
    const news = await this.#request(path, body);
    this.isBusy = false;
    this.revision = news.revision ?? this.revision;
    resolve();
    if (this.#hasComplained) toast("");
    this.#hasComplained = Boolean(news.error);
    this.told(news);
    if (news.error) complain(news.error);
    return news;
  }

  async #request(path, body) {
    let isSlow = false;
    const timer = setTimeout(() => {
      isSlow = document.body.classList.toggle("busy", true);
      toast(SLOW, { seconds: 600 });
    }, SLOW_MS);
    this.waiting++;
    try {
      const response = await fetch(path, body === undefined ? {} : { method: "POST", body });
      if (response.headers.get("content-type") === "application/json") return await response.json();
      return response.ok
        ? { file: await response.blob() }
        : { error: `the workshop says: ${await response.text()}` };
    } catch {
      return { error: "the workshop does not answer; is `highground play` still running?" };
    } finally {
      this.waiting--;
      clearTimeout(timer);
      document.body.classList.remove("busy");
      if (isSlow) toast("");
    }
  }
}

export const sentence = (error) =>
  `${error[0].toUpperCase()}${error.slice(1)}${/[.?]$/.test(error) ? "" : "."}`;
export const complain = (error) => toast(sentence(error), { error: true });

/** The answer to a question that keeps changing. It asks one at a time, and skips to the latest. */
export class Inquiry {
  #wanted = null;
  #answered = { key: null };
  #isAsking = false;

  constructor(link, heard) {
    Object.assign(this, { link, heard });
  }

  /** Null until the question that is wanted has been answered. */
  get answer() {
    return this.#wanted && this.#answered.key === this.#wanted.key ? this.#answered.answer : null;
  }

  /** The last answer, while the next is on its way. */
  get latest() {
    return this.#wanted ? this.#answered.answer : null;
  }

  /** `about` is whatever else the answer depends on. With no question, nothing is wanted. */
  want(question, about = this.link.revision) {
    this.#wanted = question ? { question, key: JSON.stringify([question, about]) } : null;
    if (!question) this.#answered = { key: null };
    this.#pursue();
  }

  async #pursue() {
    if (this.#isAsking || !this.#wanted || this.answer) return;
    const { question, key } = this.#wanted;
    this.#isAsking = true;
    this.#answered = { key, answer: await this.link.ask(question) };
    this.#isAsking = false;
    this.heard();
    this.#pursue();
  }
}
