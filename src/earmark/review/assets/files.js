// Marks as files: the CSV that labels/marks.py reads, and label files.
const MARK_COLUMNS = "file start_s end_s low_hz high_hz time verdict tag heard changed sound_id checksum marks_version".split(" ");
const FORMULA = /^'*[=+\-@\t\r]/; // as in _support/tables
const TOTAL = /^((grand|sub)?totals?|sum|count|average|mean)$/;
const headerKey = (text) => text.normalize("NFKC").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const oneLine = (text) => text.replace(/[\s\x00-\x1f\x7f\x85]+/g, " ").trim();
const guarded = (cell) => (typeof cell === "string" && FORMULA.test(cell) ? `'${cell}` : String(cell ?? ""));
// Whichever separator a spreadsheet assumes, it must not split a cell.
const quoted = (cell) => (/[",;\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);

function crc32(bytes) {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (0xedb88320 & -(crc & 1));
  }
  return ~crc >>> 0;
}

// What tells a row as Earmark wrote it from one that a person has corrected.
const checksumOf = ({ verdict, tag }) => `c${crc32(new TextEncoder().encode(`${verdict} ${tag}`)).toString(16)}`;

function download(name, ...parts) {
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Without the byte-order mark, Excel misreads accents.
const downloadTable = (name, rows) => download(name, "\ufeff", rows.map((row) => row.map(quoted).join(",") + "\n").join(""));
const wallTime = ({ start, shift, zone }, seconds) => (start == null ? "" : isoTime(start - shift + seconds).slice(0, -1) + zone);

function downloadMarks() {
  const holders = [...recordings, ...strays.values()];
  const own = [...new Set(holders.flatMap(({ marks }) => [...marks.values()].flatMap((mark) => Object.keys(cellsOf(mark)))))];
  const rows = holders.flatMap(({ file, sound, marks, ...clock }) =>
    inOrder(marks.values()).map((mark) => {
      const time = wallTime(clock, mark.start) || mark.time;
      const { end, low, high, verdict, tag, heard, changed } = mark;
      const cells = cellsOf(mark);
      const row = [file, mark.start, end, low, high, time, verdict, tag, heard ? "yes" : "no", changed, sound, checksumOf(mark), data.marksVersion];
      return [...row.map(guarded), ...own.map((name) => (/^-\d+(\.\d+)?$/.test(cells[name]) ? cells[name] : guarded(cells[name])))];
    }),
  );
  if (!rows.length) return say("There are no marks yet. Keep, reject or tag an event first.");
  downloadTable("marks.csv", [[...MARK_COLUMNS, ...own.map(guarded)], ...rows]);
  say(`Downloaded marks.csv, with ${counted(rows.length, "mark")}. Give earmark survey --marks marks.csv for suggestions on every card, and --clips kept to cut out the kept sounds.`);
}

const LABEL_FORMATS = {
  audacity: {
    ending: "_labels.txt",
    rows: (marks) => marks.map(({ start, end, tag }) => [start.toFixed(6), end.toFixed(6), tag || "kept"]),
  },
  raven: {
    ending: ".selections.txt",
    rows: (marks, { path }) => [
      ["Selection", "View", "Channel", "Begin Time (s)", "End Time (s)", "Low Freq (Hz)", "High Freq (Hz)", "Begin Path", "File Offset (s)", "Annotation"],
      ...marks.map(({ start, end, low, high, tag }, at) => [at + 1, "Spectrogram 1", 1, start, end, low ?? 0, high ?? 0, path, start, tag || "kept"]),
    ],
  },
};

function downloadLabels(format, marksOf = keptMarks) {
  const { ending, rows } = LABEL_FORMATS[format];
  const plain = (cell) => (typeof cell === "string" ? guarded(cell.replace(/[\x00-\x1f\x7f\x85\u2028\u2029]+/g, " ").replaceAll('"', "”")) : cell);
  const names = labelNames();
  const files = recordings.flatMap((recording, at) => {
    const kept = marksOf(recording);
    return kept.length ? [[names[at] + ending, rows(kept, recording).map((row) => row.map(plain).join("\t") + "\n").join("")]] : [];
  });
  if (!files.length) return say("Label files hold the events that you keep, and none is kept yet.");
  if (recordings.length === 1) download(...files[0]);
  else download(`${format}-labels.zip`, ...zipped(files));
  say(`Downloaded the labels of ${counted(files.length, "recording")}.`);
}

// Each recording's path below the folder that holds them all, with its ending only where it has a namesake.
function labelNames() {
  const paths = recordings.map(({ file }) => file.split(/[\\/]/).filter((part) => !/^\.{0,2}$|:$/.test(part)));
  let shared = 0;
  while (paths.every((path) => path.length > shared + 1 && path[shared] === paths[0][shared])) shared++;
  const places = paths.map((path) => path.slice(shared).join("/"));
  // Two cards may have had the same paths.
  const cards = Map.groupBy(places, (place) => place);
  const names = places.map((place, at) => (cards.get(place).length > 1 ? `${recordings[at].sound.slice(0, 8)}/${place}` : place));
  const stem = (name) => name.replace(/(.)\.[^./]*$/, "$1");
  const uses = new Map();
  for (const name of names) uses.set(stem(name).toLowerCase(), uses.has(stem(name).toLowerCase()));
  return names.map((name) => (uses.get(stem(name).toLowerCase()) ? name : stem(name)));
}

// Each pair is a whole number and its size in bytes, the lowest first.
const fields = (...pairs) => Uint8Array.from(pairs.flatMap(([value, size]) => Array.from({ length: size }, (_, at) => value / 256 ** at)));

// A ZIP file without compression.
function zipped(files) {
  const [entries, directory] = [[], []];
  const size = (parts) => parts.reduce((sum, part) => sum + part.length, 0);
  let offset = 0;
  for (const file of files) {
    const [name, content] = file.map((text) => new TextEncoder().encode(text));
    // Version, UTF-8 names, no compression, 1 January 1980, checksum, both sizes, the name's length, no extras.
    const about = [[20, 2], [0x800, 2], [0, 2], [0x21_0000, 4], [crc32(content), 4], [content.length, 4], [content.length, 4], [name.length, 2], [0, 2]];
    const entry = [fields([0x04034b50, 4], ...about), name, content];
    entries.push(...entry);
    directory.push(fields([0x02014b50, 4], [20, 2], ...about, [0, 10], [offset, 4]), name);
    offset += size(entry);
  }
  const count = [files.length, 2];
  return [new Blob(entries), new Blob(directory), fields([0x06054b50, 4], [0, 4], count, count, [size(directory), 4], [offset, 4], [0, 2])];
}

function parsedRows(text, separator) {
  const rows = [[]];
  const cells = new RegExp(`(?:"((?:[^"]|"")*)"|([^${separator}\\r\\n]*))(${separator}|\\r\\n?|\\n|$)`, "gy");
  for (const [, inQuotes, bare, after] of text.matchAll(cells)) {
    const cell = (inQuotes?.replaceAll('""', '"') ?? bare).trim();
    rows.at(-1).push(cell[0] === "'" && FORMULA.test(cell) ? cell.slice(1) : cell);
    if (after !== separator) rows.push([]);
  }
  return rows;
}

function decoded(bytes) {
  try {
    return new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

// Returns the marks, or throws a message. One that a person has `typed` or corrected has no date of its own.
function parsedMarks(text) {
  const isHeader = (row) => ["file", "starts", "ends", "verdict"].every((name) => row.some((cell) => headerKey(cell) === name));
  const rows = [",", ";", "\t"].map((separator) => parsedRows(text, separator)).find((each) => each.some(isHeader));
  if (!rows) throw new Error("it is not a CSV file with the columns file, start_s, end_s and verdict");
  const first = rows.findIndex(isHeader);
  const header = rows[first].map((cell) => MARK_COLUMNS.find((name) => headerKey(name) === headerKey(cell)) ?? cell);
  const own = header.includes("suggested") ? [] : header.filter((name) => name && !MARK_COLUMNS.includes(name)); // a table of events has none
  return rows.flatMap((row, at) => {
    if (at <= first || !row.some(Boolean) || isHeader(row)) return [];
    const cell = (name) => row[header.indexOf(name)] ?? "";
    if ((cell("file") ? [cell("file")] : row).some((each) => TOTAL.test(headerKey(each)))) return [];
    const value = (name) => (cell(name) ? Number(cell(name).replace(",", ".")) : null);
    if (value("marks_version") > data.marksVersion) throw new Error("a later Earmark wrote it");
    const [start, end, low, high, changed] = ["start_s", "end_s", "low_hz", "high_hz", "changed"].map(value);
    const verdict = { "": "", kept: "kept", keep: "kept", rejected: "rejected", reject: "rejected" }[cell("verdict").toLowerCase()];
    if (!((start ?? NaN) >= 0 && (end ?? NaN) >= start && changed >= 0) || typeof verdict !== "string") {
      throw new Error(`row ${at + 1} needs a start, an end, and a verdict of kept, rejected or nothing`);
    }
    const heard = /^(y|t|1)/i.test(cell("heard"));
    const tag = header.includes("tag") ? cell("tag") : null;
    const typed = cell("checksum") && tag !== null ? cell("checksum") !== checksumOf({ verdict, tag }) : !changed && Boolean(verdict || tag);
    const cells = own.map((name) => [name, cell(name)]).filter(([, text]) => text);
    if (!(verdict || tag || heard || changed || typed || cells.length)) return [];
    return [{ file: cell("file"), sound: cell("sound_id"), time: cell("time"), typed, cells, start, end, low, high, verdict, tag, heard, changed: changed ?? 0 }];
  });
}

const pathParts = (path) => path.normalize().toLowerCase().split(/[\\/]/).filter((part) => !/^\.{0,2}$|:$/.test(part)).reverse();
const endsAlike = (one, other) => one.every((part, at) => at >= other.length || part === other[at]);
const onlyOne = (list) => (list.length === 1 ? list[0] : null);

// The recording of a mark's sound. A mark that has only a path goes to the one at that path, and not to a namesake.
function recordingFor({ file, sound, time, start }) {
  const alike = sound ? (bySound.get(sound) ?? recordings.filter(({ former }) => former === sound)) : recordings;
  const exact = alike.find((each) => each.file === file);
  if (exact || (sound && alike.length < 2)) return exact ?? alike[0];
  const parts = pathParts(file);
  if (!sound) return onlyOne(alike.filter((each) => (each.parts ??= [each.path, each.file].map(pathParts)).some((own) => endsAlike(own, parts))));
  const isThen = (each) => each.start !== null && isoTime(each.start - each.shift + start).slice(0, 19) === time.slice(0, 19);
  return onlyOne(alike.filter(isThen)) ?? onlyOne(alike.filter((each) => baseName(each.file) === baseName(file)));
}

// Only a later change beats what was typed into a file that was saved at `savedAt`.
function takeIn(recording, { start, end, low, high, verdict, tag, heard, changed, typed, cells }, savedAt) {
  const held = recording.marks.get(markKey(start, end)) ?? NO_MARK;
  const last = Math.max(held.changed, changed);
  const isLast = Math.min(last, Date.now() / 1000) <= savedAt + data.clockSlack;
  if (typed) changed = isLast ? Math.max(last + 1, savedAt) : savedAt;
  const edits = Object.fromEntries(cells.map(([name, text]) => [name, [held.cells?.[name] ?? "", text]]));
  merge(recording, { start, end, low: low ?? held.low, high: high ?? held.high, verdict, tag: tag ?? held.tag, heard, changed, edits }, true);
}

async function uploadMarks(file) {
  let marks;
  try {
    if (file.size > 200e6) throw new Error("it is over 200 MB");
    marks = parsedMarks(decoded(new Uint8Array(await file.arrayBuffer())));
  } catch (error) {
    return say(`Nothing was loaded from ${file.name}: ${error.message}.`);
  }
  const owners = new Map();
  let others = 0;
  for (const mark of marks) {
    const name = `${mark.sound} ${mark.file}`;
    if (!owners.has(name)) owners.set(name, recordingFor(mark));
    if (owners.get(name)) takeIn(owners.get(name), mark, Math.floor(Math.min(file.lastModified, Date.now()) / 1000));
    else others++;
  }
  new Set([...owners.values()].filter(Boolean)).forEach(store);
  say(`Loaded ${counted(marks.length - others, "mark")}.${others ? ` Left out ${number(others)} of recordings that are not on this page.` : ""}`);
}
