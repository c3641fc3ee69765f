// Playing sounds at the listener's volume, and noticing when they stop short.

import { call } from "./requests.js";

const WATCH_MS = 500;
const STALLED_WATCHES = 6;
const READING_MS = 17;
const READINGS = 21;
const GLIDE_S = 0.02;
const LEAD_S = 0.1; // a sound is scheduled this far ahead, so that it starts on the sample that was asked for

const audio = new AudioContext();
const gain = new GainNode(audio, { gain: 0 });
gain.connect(audio.destination);
// A browser allows sound only after a press.
document.addEventListener("click", () => audio.resume());
// An iPhone's silent switch would otherwise mute the experiment.
if (navigator.audioSession) navigator.audioSession.type = "playback";

export const load = async (path) => audio.decodeAudioData(await call(path));

let playing = false;
let startedAt = 0; // on the audio clock

// Recent readings of how far the audio clock is ahead of the page's clock. One alone may be stale.
const leads = [];
setInterval(() => {
  leads.unshift(audio.currentTime - performance.now() / 1000);
  leads.splice(READINGS);
}, READING_MS);

// How far into the latest sound the listener's ears were when an input event happened, in seconds. The event has
// its own time, so it does not matter how late this code runs.
export function heardAt({ timeStamp }) {
  const median = [...leads].sort((one, other) => one - other)[leads.length >> 1];
  // Firefox can hang if asked for the latency while its output opens, and its getOutputTimestamp() is late by it.
  return timeStamp / 1000 + median - (audio.outputLatency ?? 0) - startedAt;
}

// A change glides only while a sound plays, so that none starts at an earlier volume.
export function setGain(levelDb) {
  gain.gain.setTargetAtTime(10 ** (levelDb / 20), audio.currentTime, playing ? GLIDE_S : 0);
}

// Plays a sound to its end, or round and round `until` a promise is kept, to both ears or to one `ear`, 0 the left.
// Returns false if it was interrupted.
export async function play(buffer, { until, ear } = {}) {
  const source = new AudioBufferSourceNode(audio, { buffer, loop: Boolean(until) });
  if (ear === undefined) source.connect(gain);
  else source.connect(new ChannelMergerNode(audio, { numberOfInputs: 2 }), 0, ear).connect(gain);
  source.start((startedAt = audio.currentTime + LEAD_S));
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
