// The recordings end to end. Each event is a button, and no two overlap, so a click cannot mean another.
const MOST_LANES = 7;
const MOST_TRIED = 20_000;
const NUMBERED = 10;
const AXIS_HEIGHT = 18;
const CURVE_HEIGHT = 56;
const TICKS_S = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY];
const timeline = { from: 0, span: recordedSeconds || 1, lanes: MOST_LANES, buttons: new Map(), backdrop: null };
const timelineCanvas = $("timeline").querySelector("canvas");
const cssValue = (name) => getComputedStyle(document.body).getPropertyValue(name);
const pixelsASecond = () => $("timeline").clientWidth / timeline.span;

async function loadBackdrop() {
  const image = element("img", { src: data.backdrop.image });
  await image.decode();
  const { width, height } = image;
  const context = element("canvas", { width, height }).getContext("2d", { willReadFrequently: true });
  context.drawImage(image, 0, 0);
  timeline.backdrop = { image: context.getImageData(0, 0, width, height), curve: bytesOf(data.backdrop.curve) };
  drawTimeline();
}

// The greatest of a row of values within a pixel, so that brief sounds stay in sight.
function greatestAt(x, width, step, count, value) {
  const [first, stop] = [x, x + 1].map((edge) => (timeline.from + (edge / width) * timeline.span) / step);
  let most = value(Math.min(Math.floor(first), count - 1));
  for (let at = Math.ceil(first); at < Math.min(Math.floor(stop), count); at++) most = Math.max(most, value(at));
  return most;
}

function drawBackdrop(context, width, bottom) {
  const { image, curve } = timeline.backdrop;
  const { columnStep, curveStep, curveTop, threshold, kneeHz, topHz } = data.backdrop;
  const level = (x, y) => greatestAt(x, width, columnStep, image.width, (at) => image.data[4 * (y * image.width + at)]);
  context.drawImage(coloured(width, image.height, level), 0, 0, width, bottom - CURVE_HEIGHT);
  frequencyLabels(context, bottom - CURVE_HEIGHT, kneeHz, topHz);
  const room = CURVE_HEIGHT - 4;
  context.fillStyle = cssValue("--accent");
  for (let x = 0; x < width; x++) context.fillRect(x, bottom, 1, (-room * greatestAt(x, width, curveStep, curve.length, (at) => curve[at])) / 255);
  context.fillStyle = cssValue("--ink");
  for (let x = 0; x < width; x += 8) context.fillRect(x, Math.round(bottom - (room * threshold) / curveTop), 4, 1);
}

function drawDensity(context, width, bottom, visible) {
  const BAR = 4;
  const counts = new Array(Math.ceil(width / BAR)).fill(0);
  const scale = width / timeline.span / BAR;
  for (const event of visible) counts[clamp(Math.floor((placeOf(event) - timeline.from) * scale), 0, counts.length - 1)]++;
  const most = Math.max(...counts, 4);
  context.fillStyle = cssValue("--faint");
  counts.forEach((count, at) => context.fillRect(at * BAR, bottom, BAR - 1, (-(bottom - 4) * count) / most));
}

function drawAxis(context, width, top) {
  const scale = width / timeline.span;
  const step = TICKS_S.find((tick) => tick * scale >= 80) ?? Infinity;
  const decimals = step < 0.1 ? 2 : step < 1 ? 1 : 0;
  let [free, lastDay] = [0, null];
  const inSight = recordings.filter(({ offset, duration: seconds }) => offset <= timeline.from + timeline.span && offset + seconds >= timeline.from);
  // Among many recordings, those are labelled that are the first of a round hour or day.
  const period = TICKS_S.find((tick) => (tick * width) / (inSight.at(-1)?.start - inSight[0]?.start) >= 70) ?? DAY;
  const label = (x, text) => {
    if (x + context.measureText(text).width > width) return;
    context.fillStyle = cssValue("--faint");
    context.fillRect(x, top, 1, 6);
    context.fillText(text, x + 3, top + 14);
    free = x + context.measureText(text).width + 12;
  };
  const wallClock = (time, precise) => {
    const text = precise ? isoTime(time).slice(11, decimals ? 20 + decimals : 19) : timeOfDay(time).slice(0, 5);
    const isNewDay = dayOf(time) !== lastDay;
    lastDay = dayOf(time);
    return isNewDay ? `${date(time)} ${text}` : text;
  };
  for (const [index, { offset, duration: seconds, start, file }] of recordings.entries()) {
    const left = (offset - timeline.from) * scale;
    if (left > width || left + seconds * scale < 0) continue;
    if (index % 2 && seconds * scale > 6) {
      context.fillStyle = "#8882";
      context.fillRect(left, 0, seconds * scale, top);
    }
    const isWide = seconds * scale > 160;
    const isRound = isWide || Math.floor(start / period) !== Math.floor(recordings[index - 1]?.start / period);
    if (start === null && recordings.length > 1 && (left >= free || (left < 0 && isWide))) label(Math.max(left, 0), baseName(file).slice(-28));
    if (start !== null && left >= free && isRound) label(left, period === DAY && !isWide ? date(start) : wallClock(start, isWide && step < 60));
    const origin = start ?? 0;
    for (let tick = Math.ceil((origin + Math.max(-left / scale, 0)) / step); isWide; tick++) {
      const x = left + (tick * step - origin) * scale;
      if (!(x < Math.min(width - 30, left + seconds * scale - 60 * (index < recordings.length - 1)))) break;
      if (x >= free) label(x, start === null ? clock(tick * step, decimals) : wallClock(tick * step, step < 60));
    }
  }
  context.fillStyle = cssValue("--line");
  context.fillRect(0, top, width, 1);
}

// The best-ranked events take the top lanes. Returns [event, lane, left, width] for those that find room.
function laidOut(events, width, laneCount) {
  const least = parseFloat(cssValue("--lane")) - 3;
  const scale = width / timeline.span;
  const lanes = Array.from({ length: laneCount }, () => new Uint8Array(width + 1));
  const placed = [];
  const full = new Uint8Array(width + 1); // where the narrowest button has found no room
  for (const event of events) {
    const start = (placeOf(event) - timeline.from) * scale;
    const [first, last] = [Math.max(start, 0), Math.min(start + lengthOf(event) * scale, width)];
    const size = Math.round(Math.max(last - first, least));
    const left = clamp(Math.round((first + last - size) / 2), 0, width - size);
    if (full[left]) continue;
    const lane = lanes.findIndex((taken) => !taken[left] && !taken[left + size] && !taken.subarray(left, left + size).includes(1));
    if (lane < 0) {
      if (size === least) full[left] = 1;
      continue;
    }
    lanes[lane].fill(1, left, left + size + 1);
    placed.push([event, lane, left, size]);
  }
  return placed;
}

function sizeTimeline() {
  const { from, span } = timeline;
  Object.assign(timeline, { from: 0, span: recordedSeconds || 1 });
  timeline.lanes = Math.max(1, ...laidOut(everyEvent.slice(0, 2000), $("timeline").clientWidth, MOST_LANES).map(([, lane]) => lane + 1));
  Object.assign(timeline, { from, span });
  $("lanes").style.height = `calc(${timeline.lanes} * var(--lane))`;
}

function drawTimeline() {
  const { context, width, height } = surface(timelineCanvas);
  if (!width) return;
  const visible = timeline.span >= recordedSeconds ? view.passing : view.passing.filter((event) => placeOf(event) <= timeline.from + timeline.span && placeOf(event) + lengthOf(event) >= timeline.from);
  if (timeline.backdrop) drawBackdrop(context, width, height - AXIS_HEIGHT);
  else if (!data.backdrop) drawDensity(context, width, height - AXIS_HEIGHT, visible);
  drawAxis(context, width, height - AXIS_HEIGHT);
  timeline.buttons.clear();
  for (const [event, lane, left, size] of laidOut(visible.slice(0, MOST_TRIED), width, timeline.lanes)) {
    const button = element("button", { tabIndex: -1, title: `#${event + 1}, ${whenOf(event)}, ${bandOf(event)}`, onclick: () => choose(event) });
    button.dataset.rank = event + 1;
    if (event < NUMBERED) button.dataset.number = event + 1;
    const strength = event < NUMBERED ? 1 : 0.8 - (0.45 * Math.log(event / NUMBERED)) / Math.log(everyEvent.length);
    button.style.cssText = `left: ${left}px; width: ${size}px; top: calc(${lane} * var(--lane)); --colour: ${colourOf(event)}; --strength: ${strength}`;
    timeline.buttons.set(event, button);
  }
  $("lanes").replaceChildren(...timeline.buttons.values());
  const drawn = timeline.buttons.size;
  $("timeline-note").textContent = [
    drawn < visible.length ? `${number(drawn)} of ${counted(visible.length, "event")} fit; zoom in for the rest.` : `${counted(drawn, "event")}.`,
    data.backdrop ? ` The curve is salience, with a threshold of ${rounded(data.backdrop.threshold)}.` : "",
    recordings.length > 1 ? " Recordings lie end to end." : "",
  ].join("");
  paintTimeline();
}

function paintTimeline() {
  for (const [event, button] of timeline.buttons) paintState(button, eventMarks[event], event === view.chosen);
  $("cursor").hidden = view.chosen === null;
  if (view.chosen === null) return;
  const [left, width] = [placeOf(view.chosen) - timeline.from, lengthOf(view.chosen)].map((seconds) => seconds * pixelsASecond());
  $("cursor").style.cssText = `left: ${left - 1}px; width: ${width + 2}px; height: ${timelineCanvas.clientHeight - AXIS_HEIGHT}px`;
}

let timelineFrame;
function moveTimeline(from, span = timeline.span) {
  Object.assign(timeline, { span, from: clamp(from, 0, recordedSeconds - span) });
  cancelAnimationFrame(timelineFrame);
  timelineFrame = requestAnimationFrame(drawTimeline);
}

// `anchor` is the share of the width that stays in place: by default the chosen event, if it is in sight.
function zoom(factor, anchor) {
  const chosen = view.chosen === null ? NaN : (placeOf(view.chosen) + lengthOf(view.chosen) / 2 - timeline.from) / timeline.span;
  anchor ??= chosen >= 0 && chosen <= 1 ? chosen : 0.5;
  const span = Math.min(Math.max(timeline.span / factor, 0.1), recordedSeconds);
  moveTimeline(timeline.from + anchor * (timeline.span - span), span);
}

function revealOnTimeline(event) {
  const place = placeOf(event);
  if (place + lengthOf(event) < timeline.from || place > timeline.from + timeline.span) moveTimeline(place - timeline.span / 2);
}

function listenToTimeline() {
  const area = $("timeline");
  const share = (x) => (x - area.getBoundingClientRect().left) / area.clientWidth;
  const pointers = new Map();
  let dragging = false;
  area.addEventListener("wheel", (turn) => {
    if (turn.deltaY > Math.abs(turn.deltaX) && timeline.span >= recordedSeconds && !turn.ctrlKey) return; // the page scrolls on
    turn.preventDefault();
    const pixels = turn.deltaMode ? 30 : 1;
    if (Math.abs(turn.deltaX) > Math.abs(turn.deltaY)) moveTimeline(timeline.from + (pixels * turn.deltaX) / pixelsASecond());
    else zoom(Math.exp(-pixels * turn.deltaY * (turn.ctrlKey ? 0.01 : 0.004)), share(turn.clientX));
  }, { passive: false });
  area.onpointerdown = ({ pointerId, clientX, button, isPrimary }) => {
    if (isPrimary) pointers.clear();
    if (!button) pointers.set(pointerId, clientX);
    dragging = pointers.size > 1;
  };
  area.onpointermove = ({ pointerId, clientX, buttons }) => {
    const before = pointers.get(pointerId);
    if (!buttons || before === undefined || (!dragging && Math.abs(clientX - before) < 7)) return;
    dragging = true;
    area.setPointerCapture(pointerId);
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    if (other === undefined) moveTimeline(timeline.from - (clientX - before) / pixelsASecond());
    else zoom((Math.abs(clientX - other) + 10) / (Math.abs(before - other) + 10), share(other));
    pointers.set(pointerId, clientX);
  };
  area.onpointerup = area.onpointercancel = ({ pointerId }) => pointers.delete(pointerId);
  // On the picture, a click plays the one event beneath it. Among several it zooms in, and never guesses.
  timelineCanvas.onclick = ({ clientX }) => {
    const [place, slack] = [timeline.from + share(clientX) * timeline.span, 4 / pixelsASecond()];
    const near = view.passing.filter((event) => placeOf(event) - slack <= place && place <= placeOf(event) + lengthOf(event) + slack);
    if (near.length === 1) choose(near[0]);
    else zoom(near.length ? 4 : 2, share(clientX));
  };
}
