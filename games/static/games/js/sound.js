// Sounds, made on the spot from tones and filtered noise.

/** Each is a pitch in hertz and a length in seconds; several play in turn. */
const TUNES = {
  miss: [[150, 0.14]],
  lost: [[330, 0.07], [247, 0.14]],
  tick: [[523, 0.1]],
  go: [[1047, 0.3]],
  warning: [[440, 0.12], [440, 0.12]],
  finished: [[784, 0.06], [988, 0.06], [1319, 0.2]],
  nertz: [[523, 0.09], [659, 0.09], [784, 0.09], [1047, 0.5]],
  over: [[659, 0.12], [523, 0.12], [392, 0.4]],
};

export class Sound {
  /** @type {AudioContext | undefined} */
  #audio;
  /** @type {AudioBuffer | null} */
  #noise = null;

  /** @param {Preferences} preferences */
  constructor(preferences) {
    this.preferences = preferences;
    // Browsers allow sound only after a gesture. Starting it is slow, so that waits until the gesture has been drawn.
    const wake = () => requestAnimationFrame(() => setTimeout(() => this.#wake()));
    for (const type of ["pointerup", "keyup"]) addEventListener(type, wake);
    if (navigator.userActivation?.hasBeenActive) wake();
  }

  #wake() {
    if (this.preferences.muted) return;
    this.#audio ??= new AudioContext();
    if (this.#audio.state !== "running") this.#audio.resume().catch(() => {});
    if (this.#noise) return;
    this.#noise = this.#audio.createBuffer(1, 4096, this.#audio.sampleRate);
    this.#noise.copyToChannel(Float32Array.from({ length: 4096 }, () => Math.random() * 2 - 1), 0);
  }

  get #live() {
    return !this.preferences.muted && this.#audio?.state === "running" ? this.#audio : null;
  }

  /** @param {keyof typeof TUNES} name */
  play(name) {
    let delay = 0;
    for (const [pitch, length] of TUNES[name]) {
      this.tone(pitch, length * 1.6, delay);
      delay += length;
    }
  }

  /** @param {number} frequency @param {number} length */
  tone(frequency, length, delay = 0) {
    const audio = this.#live;
    if (!audio) return;
    const source = new OscillatorNode(audio, { type: "triangle", frequency });
    fade(audio, source, source, 0.16, length, delay);
  }

  /** A card against the felt. @param {number} frequency @param {number} volume */
  snap(frequency, volume) {
    const audio = this.#live;
    if (!audio) return;
    const source = new AudioBufferSourceNode(audio, { buffer: this.#noise });
    fade(audio, source, source.connect(new BiquadFilterNode(audio, { type: "bandpass", frequency })), volume, 0.07, 0);
  }
}

/**
 * @param {AudioContext} audio @param {AudioScheduledSourceNode} source @param {AudioNode} output
 * @param {number} volume @param {number} length @param {number} delay
 */
function fade(audio, source, output, volume, length, delay) {
  const start = audio.currentTime + delay;
  const level = new GainNode(audio);
  level.gain.setValueAtTime(volume, start).exponentialRampToValueAtTime(0.001, start + length);
  output.connect(level).connect(audio.destination);
  source.start(start);
  source.stop(start + length);
}
