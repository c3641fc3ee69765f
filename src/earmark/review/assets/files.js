// Marks as files: the CSV that labels/marks.py reads, and label files.
const MARK_COLUMNS = "file start_s end_s low_hz high_hz time verdict tag heard changed marks_version".split(" ");
const FORMULA = /^'*[=+\-@\t\r]/; // as in tables.py
const oneLine = (text) => text.replace(/[\s\x00-\x1f\x7f\x85]+/g, " ").trim();
const guarded = (cell) => (typeof cell === "string" && FORMULA.test(cell) ? `'${cell}` : String(cell ?? ""));
// Whichever separator a spreadsheet assumes, it must not split a cell.
const quoted = (cell) => (/[",;\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);

function download(name, ...parts) {
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function downloadMarks() {
  const rows = [...recordings, ...strays.values()].flatMap(({ file, start, zone, marks }) =>
    inOrder(marks.values()).map((mark) => {
      const time = start == null ? mark.time : isoTime(start + mark.start).slice(0, -1) + zone;
      const { end, low, high, verdict, tag, heard, changed } = mark;
      return [file, mark.start, end, low, high, time, verdict, tag, heard ? "yes" : "no", changed, data.marksVersion];
    }),
  );
  if (!rows.length) return say("There are no marks yet. Keep, reject or tag an event first.");
  // Without the byte-order mark, Excel misreads accents.
  download("marks.csv", "\ufeff", [MARK_COLUMNS, ...rows].map((row) => row.map(guarded).map(quoted).join(",") + "\n").join(""));
  say(`Downloaded marks.csv, with ${counted(rows.length, "mark")}. To cut out the kept sounds, give earmark survey\n--marks marks.csv --clips kept`);
}

const LABEL_FORMATS = {
  audacity: {
    ending: "_labels.txt",
    rows: (marks) => marks.map(({ start, end, tag }) => [start.toFixed(6), end.toFixed(6), tag || "kept"]),
  },
  raven: {
    ending: ".selections.txt",
    rows: (marks) => [
      ["Selection", "View", "Channel", "Begin Time (s)", "End Time (s)", "Low Freq (Hz)", "High Freq (Hz)", "Annotation"],
      ...marks.map(({ start, end, low, high, tag }, at) => [at + 1, "Spectrogram 1", 1, start, end, low ?? 0, high ?? 0, tag || "kept"]),
    ],
  },
};

function downloadLabels(format) {
  const { ending, rows } = LABEL_FORMATS[format];
  const plain = (cell) => (typeof cell === "string" ? guarded(oneLine(cell).replaceAll('"', "”")) : cell);
  const names = labelNames();
  const files = recordings.flatMap((recording, at) => {
    const kept = inOrder(recording.marks.values()).filter(({ verdict }) => verdict === "kept");
    return kept.length ? [[names[at] + ending, rows(kept).map((row) => row.map(plain).join("\t") + "\n").join("")]] : [];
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
  const names = paths.map((path) => path.slice(shared).join("/"));
  const stem = (name) => name.replace(/(.)\.[^./]*$/, "$1");
  const uses = new Map();
  for (const name of names) uses.set(stem(name).toLowerCase(), uses.has(stem(name).toLowerCase()));
  return names.map((name) => (uses.get(stem(name).toLowerCase()) ? name : stem(name)));
}

// A ZIP file without compression.
function zipped(files) {
  const fields = (...pairs) => Uint8Array.from(pairs.flatMap(([value, size]) => Array.from({ length: size }, (_, at) => value / 256 ** at)));
  const [entries, directory] = [[], []];
  const size = (parts) => parts.reduce((sum, part) => sum + part.length, 0);
  let offset = 0;
  for (const file of files) {
    const [name, content] = file.map((text) => new TextEncoder().encode(text));
    let crc = -1;
    for (const byte of content) {
      crc ^= byte;
      for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (0xedb88320 & -(crc & 1));
    }
    // Version, UTF-8 names, no compression, 1 January 1980, checksum, both sizes, the name's length, no extras.
    const about = [[20, 2], [0x800, 2], [0, 2], [0x21_0000, 4], [~crc >>> 0, 4], [content.length, 4], [content.length, 4], [name.length, 2], [0, 2]];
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

// Returns [file, mark] pairs, or throws a message.
function parsedMarks(text) {
  const isHeader = (row) => ["file", "start_s", "end_s", "verdict"].every((name) => row.some((cell) => cell.toLowerCase() === name));
  const rows = [",", ";", "\t"].map((separator) => parsedRows(text, separator)).find((each) => each.some(isHeader));
  if (!rows) throw new Error("it is not a CSV file with the columns file, start_s, end_s and verdict");
  const first = rows.findIndex(isHeader);
  const header = rows[first].map((cell) => cell.toLowerCase());
  return rows.flatMap((row, at) => {
    if (at <= first || !row.some(Boolean) || isHeader(row)) return [];
    const cell = (name) => row[header.indexOf(name)] ?? "";
    const value = (name) => (cell(name) ? Number(cell(name).replace(",", ".")) : null);
    if (value("marks_version") > data.marksVersion) throw new Error("a later Earmark wrote it");
    const [start, end, low, high, changed] = ["start_s", "end_s", "low_hz", "high_hz", "changed"].map(value);
    const verdict = { "": "", kept: "kept", keep: "kept", rejected: "rejected", reject: "rejected" }[cell("verdict").toLowerCase()];
    if (!((start ?? NaN) >= 0 && (end ?? NaN) >= start && changed >= 0) || typeof verdict !== "string") {
      throw new Error(`row ${at + 1} needs a start, an end, and a verdict of kept, rejected or nothing`);
    }
    const heard = /^(y|t|1)/i.test(cell("heard"));
    return [[cell("file"), { start, end, low, high, verdict, tag: cell("tag"), heard, changed: changed ?? 0 }]];
  });
}

// The recording whose path ends most like `file`, unless that is in doubt.
function recordingNamed(file) {
  const parts = (path) => path.normalize().toLowerCase().split(/[\\/]/).reverse();
  const wanted = parts(file);
  const fits = recordings.map((each) => [...(each.parts ??= parts(each.file)), null].findIndex((part, at) => part !== wanted[at]));
  const best = Math.max(...fits);
  return best && fits.indexOf(best) === fits.lastIndexOf(best) ? recordings[fits.indexOf(best)] : null;
}

async function uploadMarks(file) {
  let marks;
  try {
    if (file.size > 200e6) throw new Error("it is over 200 MB");
    marks = parsedMarks(decoded(new Uint8Array(await file.arrayBuffer())));
  } catch (error) {
    return say(`Nothing was loaded from ${file.name}: ${error.message}.`);
  }
  const names = [...new Set(marks.map(([name]) => name))];
  const exact = new Set(names.map((name) => byFile.get(name)));
  const guesses = names.map((name) => byFile.get(name) ?? recordingNamed(name));
  const isSure = (guess, name) => byFile.has(name) || (!exact.has(guess) && guesses.indexOf(guess) === guesses.lastIndexOf(guess));
  const owners = new Map(names.map((name, at) => [name, isSure(guesses[at], name) && guesses[at]]));
  const own = marks.filter(([name]) => owners.get(name));
  for (const [name, mark] of own) merge(owners.get(name), mark, true);
  new Set([...owners.values()].filter(Boolean)).forEach(store);
  nameGroups();
  const others = marks.length - own.length;
  say(`Loaded ${counted(own.length, "mark")}.${others ? ` Left out ${number(others)} of recordings that are not on this page.` : ""}`);
}
