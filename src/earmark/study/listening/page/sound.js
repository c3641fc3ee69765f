// Playing sounds at the listener's volume, and noticing when they stop short.

import { call } from "./requests.js";

const WATCH_MS = 500;
const STALLED_WATCHES = 6;
const GLIDE_S = 0.02;

const audio = new AudioContext();
const gain = new GainNode(audio, { gain: 0 });
gain.connect(audio.destination);
// A browser allows sound only after a press.
document.addEventListener("click", () => audio.resume());

export const load = async (path) => audio.decodeAudioData(await call(path));

let playing = false;

// A change glides only while a sound plays, so that none starts at an earlier volume.
export function setGain(levelDb) {
  gain.gain.setTargetAtTime(10 ** (levelDb / 20), audio.currentTime, playing ? GLIDE_S : 0);
}

// Plays a sound to its end, or round and round `until` a promise is kept. Returns false if it was interrupted.
export async function play(buffer, until) {
  const source = new AudioBufferSourceNode(audio, { buffer, loop: Boolean(until) });
  source.connect(gain);
  source.start();
  playing = true;
  let watch;
  const whole = await new Promise((resolve) => {
    source.onended = () => resolve(true);
    until?.then(() => resolve(true));
    audio.onstatechange = () => audio.state === "running" || resolve(false);
    // A lost output device, or a context that never started, shows only as a clock that stands still.
    let [time, stalled] = [audio.currentTime, 0];
    watch = setInterval(() => {
      [time, stalled] = [audio.currentTime, audio.currentTime === time ? stalled + 1 : 0];
      if (stalled >= STALLED_WATCHES) resolve(false);
    }, WATCH_MS);
  });
  clearInterval(watch);
  playing = false;
  source.stop();
  source.disconnect();
  return whole;
}
