// Where in the film we are. `position` is a frame's index, or a fraction on the way to the next.

export class Playhead {
  frames = [];
  position = 0;
  speed = 1;
  #goal = null; // {index, speed}; the index is Infinity while it simply plays.

  get last() {
    return this.frames.length - 1;
  }

  get index() {
    return Math.floor(this.position);
  }

  get isMoving() {
    return this.#goal !== null;
  }

  get isPlaying() {
    return this.#goal?.index === Infinity;
  }

  get isAtEnd() {
    return this.position >= this.last;
  }

  /** The frame, the next, and the share of the way between them. */
  get moment() {
    const frame = this.frames[this.index];
    return { frame, next: this.frames[this.index + 1] ?? frame, blend: this.position - this.index };
  }

  play() {
    this.#goal = { index: Infinity };
  }

  seek(position) {
    this.#goal = null;
    this.position = Math.max(0, Math.min(position, this.last));
  }

  /** Finish any glide at once, or drop what is left of a frame. */
  settle() {
    this.seek(this.isMoving && !this.isPlaying ? this.#goal.index : this.index);
  }

  /** Play as far as a frame, taking no longer than `seconds` over it. */
  glide(index, seconds) {
    this.#goal = { index, speed: this.secondsTo(index) / seconds };
  }

  /** The nearest frame in a direction that is worth a stop to `eyes`, or else the first or last. */
  nextStop(direction, eyes) {
    const isStop = ({ stop }) => stop && stop.includes(eyes);
    let index = direction > 0 ? this.index + 1 : Math.ceil(this.position) - 1;
    while (index > 0 && index < this.last && !isStop(this.frames[index])) index += direction;
    return Math.max(0, Math.min(index, this.last));
  }

  /** At a speed of 1. It counts no further than `most`. */
  secondsTo(index, most = Infinity) {
    let seconds = -(this.position - this.index) * (this.frames[this.index + 1]?.seconds ?? 0);
    for (let each = this.index + 1; each <= index && seconds < most; each++)
      seconds += this.frames[each].seconds;
    return seconds;
  }

  tick(elapsed) {
    if (!this.#goal) return;
    const end = Math.min(this.#goal.index, this.last);
    let left = elapsed * Math.max(this.speed, this.#goal.speed ?? 0);
    while (this.position < end) {
      const { seconds } = this.frames[this.index + 1];
      const needed = (this.index + 1 - this.position) * seconds;
      if (needed > left) return void (this.position += left / seconds);
      left -= needed;
      this.position = this.index + 1;
    }
    if (!this.isPlaying) this.#goal = null;
  }
}
