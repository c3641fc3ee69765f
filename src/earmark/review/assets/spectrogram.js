// Spectrograms, made here from the clips so that a survey need not draw any.
const KNEE_HZ = 1500; // as heard: the axis is linear below this, and logarithmic above
const MAGMA = [[0, 0, 4], [28, 16, 68], [79, 18, 123], [129, 37, 129], [181, 54, 122], [229, 80, 100], [251, 135, 97], [254, 194, 135], [252, 253, 191]];
const SHADES = Array.from({ length: 256 }, (_, level) => {
  const at = (level / 256) * (MAGMA.length - 1);
  const [below, above] = MAGMA.slice(Math.floor(at));
  return [...below.map((value, part) => value + (above[part] - value) * (at % 1)), 255];
});
const PALETTE = new Uint32Array(Uint8ClampedArray.from(SHADES.flat()).buffer);
const HALF_TURN = 2048; // at least half of the longest transform
const [COSINES, SINES] = [Math.cos, Math.sin].map((wave) => Float32Array.from({ length: HALF_TURN }, (_, at) => wave((Math.PI * at) / HALF_TURN)));

// Clears a canvas, and returns a context that draws sharply in the page's own pixels.
function surface(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const scale = Math.min(devicePixelRatio, 2);
  Object.assign(canvas, { width: width * scale, height: height * scale });
  const context = canvas.getContext("2d");
  context.scale(scale, scale);
  context.font = "11px system-ui, sans-serif";
  return { context, width, height };
}

// `level(x, y)` is from 0 to 255, and y counts down.
function coloured(width, height, level) {
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) pixels[y * width + x] = PALETTE[clamp(level(x, y), 0, 255) | 0];
  }
  const canvas = element("canvas", { width, height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function fft(real, imaginary) {
  const size = real.length;
  for (let at = 1, mirror = 0; at < size; at++) {
    let bit = size >> 1;
    for (; mirror & bit; bit >>= 1) mirror ^= bit;
    mirror ^= bit;
    if (at < mirror) [real[at], real[mirror]] = [real[mirror], real[at]];
  }
  for (let half = 1; half < size; half *= 2) {
    for (let turn = 0; turn < half; turn++) {
      const cos = COSINES[(turn * HALF_TURN) / half];
      const sin = -SINES[(turn * HALF_TURN) / half];
      for (let a = turn, b = turn + half; a < size; a += 2 * half, b += 2 * half) {
        const x = real[b] * cos - imaginary[b] * sin;
        const y = real[b] * sin + imaginary[b] * cos;
        real[b] = real[a] - x;
        imaginary[b] = imaginary[a] - y;
        real[a] += x;
        imaginary[a] += y;
      }
    }
  }
}

// Levels in dB, column by column. `edges` are the rows' limits as shares of the sample rate.
function levelsOf(samples, size, columns, edges) {
  const rows = edges.length - 1;
  const power = new Float32Array(columns * rows);
  const [real, imaginary] = [new Float32Array(size), new Float32Array(size)];
  const taper = real.map((_, at) => Math.sin((Math.PI * at) / size) ** 2);
  const frames = columns * Math.ceil(samples.length / columns / (size / 2)); // so that no click falls between two
  for (let frame = 0; frame < frames; frame++) {
    const first = Math.round(((frame + 0.5) * samples.length) / frames - size / 2);
    for (let at = 0; at < size; at++) real[at] = (samples[first + at] ?? 0) * taper[at];
    fft(real, imaginary.fill(0));
    for (let row = 0, cell = Math.floor((frame * columns) / frames) * rows; row < rows; row++, cell++) {
      let bin = Math.round(edges[row] * size);
      do power[cell] = Math.max(power[cell], real[bin] ** 2 + imaginary[bin] ** 2);
      while (++bin < edges[row + 1] * size - 0.5);
    }
  }
  return power.map((value) => 10 * Math.log10(value + 1e-12));
}

function frequencyLabels(context, height, kneeHz, topHz) {
  let below = height;
  for (const hz of [1, 10, 100, 1e3, 1e4, 1e5].flatMap((decade) => [decade, 2 * decade, 5 * decade])) {
    const y = height * (1 - Math.log1p(hz / kneeHz) / Math.log1p(topHz / kneeHz));
    if (y < 7 || below - y < 17) continue;
    context.fillStyle = "#000a";
    context.fillRect(0, y - 7, context.measureText(hertz(hz)).width + 9, 13);
    context.fillStyle = "#fff";
    context.fillRect(0, y, 3, 1);
    context.fillText(hertz(hz), 6, y + 4);
    below = y;
  }
}

// `isWanted` is asked once the sound has arrived, since by then another may have been chosen.
async function drawSpectrogram(canvas, event, { labelled = false, isWanted = () => canvas.isConnected } = {}) {
  const clip = await clipOf(event);
  const whole = await samplesOf(clip);
  if (!isWanted() || !canvas.clientWidth) return;
  // A card shows the call, and the player all of its song.
  const notes = notesOf(event);
  const [first, stop] = spanOf(notes).map((time, end) => clamp(((time - clip.start_s) / clip.speed + end - 0.5) * clip.rate, 0, whole.length) | 0);
  const samples = labelled ? whole : whole.subarray(first, stop);
  const [from, seconds] = [labelled ? 0 : first, samples.length].map((count) => (count / clip.rate) * clip.speed);
  const { context, width, height } = surface(canvas);
  const kneeHz = KNEE_HZ / clip.speed;
  const topHz = Math.min(clip.top_hz, Math.max(12_000 / clip.speed, 1.5 * E.high_hz[event]));
  const span = Math.log1p(topHz / kneeHz);
  const edges = Array.from({ length: height + 1 }, (_, row) => (kneeHz * Math.expm1((span * row) / height) * clip.speed) / clip.rate);
  const size = 2 ** Math.round(Math.log2(clip.rate * (E.high_hz[event] * clip.speed < 1000 ? 0.04 : 0.018)));
  const levels = levelsOf(samples, size, width, edges);
  // Black is each row's own background, or else a river would outshine every bird.
  const floors = Array.from({ length: height }, (_, row) => Float32Array.from({ length: width }, (_, x) => levels[x * height + row]).sort()[width >> 3]);
  const usual = floors.toSorted((a, b) => a - b)[height >> 1];
  const rises = levels.map((level, at) => level - Math.max(floors[at % height], usual));
  const top = Math.max(rises.filter((_, at) => at % 3 === 0).sort().at(-3), 36);
  const floor = Math.max(5, top - 65);
  const heightOf = (hz) => height * (1 - Math.log1p(hz / kneeHz) / span);
  context.drawImage(coloured(width, height, (x, y) => (255 * (rises[x * height + height - 1 - y] - floor)) / (top - floor)), 0, 0);

  context.fillStyle = context.strokeStyle = "#fffc";
  context.setLineDash([3, 3]);
  for (const note of notes) {
    const [left, right] = [E.start_s[note], E.end_s[note]].map((time) => clamp((time - clip.start_s - from) / seconds, 0, 1) * width);
    const [bottom, above] = [E.low_hz[note], E.high_hz[note]].map(heightOf);
    context.fillRect(left, 0, Math.max(right - left, 2), 3);
    if (labelled) context.strokeRect(left - 1, above - 4, right - left + 2, bottom - above + 8);
  }
  if (!labelled) return;
  frequencyLabels(context, height, kneeHz, topHz);
  context.textAlign = "right";
  context.fillStyle = "#fff";
  context.strokeStyle = "#000";
  context.setLineDash([]);
  context.lineWidth = 3;
  for (const draw of ["strokeText", "fillText"]) context[draw](duration(seconds), width - 5, 16);
}
