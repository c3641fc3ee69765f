// Songs' sounds: clips within this file or in scripts beside it, or else cut from recordings that the user opens.
const MOST_HELD = 200;
const MOST_DECODED_S = 900; // of a recording that cannot be read in part
const [heldClips, arrived, originals] = [new Map(), new Map(), new Map()];
window.earmarkClip = (name, clip) => arrived.set(name, clip);

const pageIsUp = new Promise((resolve) => addEventListener("load", () => setTimeout(resolve)));
const decode = async (buffer, rate) => new OfflineAudioContext(1, 1, rate).decodeAudioData(buffer);

async function loadClip(name) {
  await pageIsUp;
  if ($(name)) return JSON.parse($(name).textContent);
  return new Promise((resolve, reject) => {
    const script = element("script", { src: `clips/${encodeURIComponent(name)}.js` });
    script.onload = script.onerror = () => {
      script.remove();
      if (arrived.has(name)) resolve(arrived.get(name));
      else reject(new Error("This sound is missing. Keep the folder “clips” beside the page, and reload it after a rerun."));
      arrived.delete(name);
    };
    document.head.append(script);
  });
}

const canBeHeard = (event) => labelOf("clip", event) || originals.has(recordingOf(event).check);

function clipOf(event) {
  const song = E.song[event];
  const clip = heldClips.get(song) ?? (labelOf("clip", event) ? loadClip(labelOf("clip", event)) : cutClip(event));
  heldClips.delete(song); // the most recently used comes last
  heldClips.set(song, clip);
  if (heldClips.size > MOST_HELD) heldClips.delete(heldClips.keys().next().value);
  clip.catch(() => heldClips.delete(song));
  return clip;
}

// For drawing, what was turned down around the event is restored.
async function samplesOf(clip) {
  const samples = (await decode(bytesOf(clip.url.slice(clip.url.indexOf(",") + 1)).buffer, clip.rate)).getChannelData(0);
  clip.gains.slice(1).forEach(([stop, last], corner) => {
    const [start, first] = clip.gains[corner];
    for (let at = start; at < stop; at++) samples[at] /= first + ((last - first) * (at - start)) / (stop - start);
  });
  return samples;
}

const bytesAt = async (file, first, length) => new Uint8Array(await file.slice(first, first + length).arrayBuffer());

// Another card may have the same names, so files are known as by `file_check` in clips.py.
async function openOriginals(files) {
  const checks = new Set(recordings.map(({ check }) => check));
  const sizes = new Set([...checks].map((check) => parseInt(check)));
  for (const file of files.filter(({ size }) => sizes.has(size))) {
    const check = `${file.size} ${crc32(await bytesAt(file, Math.floor(file.size / 2), 4096))}`;
    if (checks.has(check)) originals.set(check, file);
  }
  say(`${number(recordings.filter(({ check }) => originals.has(check)).length)} of ${counted(recordings.length, "recording")} can now be heard in full.`);
}

const ascii = (text) => new TextEncoder().encode(text);
const wav = (format, content) =>
  new Blob([ascii("RIFF"), fields([20 + format.length + content.length, 4]), ascii("WAVEfmt "), fields([format.length, 4]), format, ascii("data"), fields([content.length, 4]), content]);

// Returns a stretch of a WAV file as another, or nothing for any other format.
async function partOfWav(file, from, to) {
  const start = new TextDecoder("ascii").decode(await bytesAt(file, 0, 12));
  for (let at = 12, format; /^(RIFF|RF64)[^]{4}WAVE/.test(start) && at + 8 < file.size; ) {
    const head = await bytesAt(file, at, 8);
    const [name, size] = [String.fromCharCode(...head.slice(0, 4)), new DataView(head.buffer).getUint32(4, true)];
    if (name === "fmt ") format = new DataView((await bytesAt(file, at + 8, size)).buffer);
    if (name === "data" && [1, 3, 0xfffe].includes(format?.getUint16(0, true))) {
      const [first, stop] = [from, to].map((time) => Math.round(time * format.getUint32(4, true)) * format.getUint16(12, true));
      return wav(new Uint8Array(format.buffer), await bytesAt(file, at + 8 + first, stop - first));
    }
    at += 8 + size + (size % 2);
  }
}

// Plainer than a clip: it is the loudest channel, brought to one peak level.
async function cutClip(event) {
  const { check, duration: seconds } = recordingOf(event);
  const [file, speed] = [originals.get(check), Number(labelOf("speed", event))];
  if (!file) throw new Error("This one has no clip. “Open the recordings” to hear it.");
  const [start, end] = spanOf(sharing(E.song, event));
  const [from, to] = [Math.max(start - speed / 2, 0), Math.min(end + speed / 2, seconds)];
  const trueRate = clamp(32_000 / speed, 3000, 384_000);
  const part = await partOfWav(file, from, to);
  const sound = (part || seconds / speed < MOST_DECODED_S) && (await decode(await (part ?? file).arrayBuffer(), trueRate).catch(() => null));
  if (!sound || Math.abs(sound.duration / (part ? to - from : seconds) - 1) > 0.05) throw new Error("This browser cannot cut that recording. Survey it with --playable all.");
  const channels = Array.from({ length: sound.numberOfChannels }, (_, at) => sound.getChannelData(at).subarray(...(part ? [] : [from * trueRate, to * trueRate])));
  const peaks = channels.map((samples) => samples.reduce((most, value) => Math.max(most, Math.abs(value)), 1e-9));
  const [channel, rate] = [peaks.indexOf(Math.max(...peaks)), Math.round(trueRate * speed)];
  const samples = new Int16Array(channels[channel].map((value) => (value * 10_000) / peaks[channel]));
  const content = wav(fields([1, 2], [1, 2], [rate, 4], [2 * rate, 4], [2, 2], [16, 2]), new Uint8Array(samples.buffer));
  const reader = new FileReader();
  await new Promise((resolve) => ((reader.onload = resolve), reader.readAsDataURL(content.slice(0, content.size, "audio/wav"))));
  return { url: reader.result, rate, speed, channel, start_s: from, samples: samples.length, top_hz: trueRate / 2, gains: [] };
}
