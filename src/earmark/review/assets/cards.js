// The groups and the events as cards, a page at a time. A spectrogram is drawn when its card comes into sight.
const whenSeen = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    whenSeen.unobserve(target);
    drawSpectrogram(target, target.event).catch((error) => say(error.message));
  }
}, { rootMargin: "200px" });

function picture(event, onclick) {
  const canvas = element("canvas", { event });
  const card = element("button", { className: "card", onclick }, canvas);
  card.dataset.rank = event + 1;
  card.style.setProperty("--colour", colourOf(event));
  if (canBeHeard(event)) whenSeen.observe(canvas);
  else card.classList.add("mute");
  return card;
}

class Cards {
  items = [];
  first = 0;
  cards = new Map();

  // `kind` can `make` an item's card and `paint` it, and gives the `note` above them. A page has `rows` rows.
  constructor(id, kind) {
    Object.assign(this, { id, kind });
  }

  get pageSize() {
    return this.kind.rows * Math.max(getComputedStyle($(this.id)).gridTemplateColumns.split(" ").length, 2);
  }

  show(items, place) {
    const size = this.pageSize;
    Object.assign(this, { items, first: Math.floor(place / size) * size });
    for (const canvas of $(this.id).querySelectorAll("canvas")) whenSeen.unobserve(canvas);
    this.cards = new Map(items.slice(this.first, this.first + size).map((item) => [item, this.kind.make(item)]));
    $(this.id).replaceChildren(...this.cards.values());
    for (const pager of [$(`${this.id}-pager`), $(`${this.id}-foot`)].filter(Boolean)) {
      const turn = (text, ariaLabel, to) => {
        const onclick = () => {
          this.show(items, to);
          if (pager.id.endsWith("foot")) $(this.id).parentNode.scrollIntoView();
        };
        return element("button", { ariaLabel, disabled: to < 0 || to >= items.length, onclick }, text);
      };
      const range = `${number(this.first + 1)}–${number(this.first + this.cards.size)} of ${number(items.length)}`;
      pager.replaceChildren(turn("‹", `Earlier ${this.id}`, this.first - size), range, turn("›", `Later ${this.id}`, this.first + size));
      pager.hidden = items.length <= size;
    }
    $(`${this.id}-note`).textContent = this.kind.note(items);
    this.paint();
  }

  paint() {
    this.cards.forEach(this.kind.paint);
  }

  // Turns to an item's page, and returns its card.
  turnTo(item) {
    if (!this.cards.has(item) && this.items.includes(item)) this.show(this.items, this.items.indexOf(item));
    return this.cards.get(item);
  }
}

const eventTitle = (event) => `#${event + 1} ${eventMarks[event].tag || (groupOf(event) ? groupName(groupOf(event)) : labelOf("feature", event))}`;
const isChosen = (event) => E.call[event] === E.call[view.chosen];

const eventCards = new Cards("events", {
  rows: 4,
  make(event) {
    const card = picture(event, () => choose(event));
    const notes = notesOf(event);
    const [start, end] = spanOf(notes);
    const size = `${notes.length > 1 ? `${notes.length} notes` : bandOf(event)} · ${duration(end - start)}`;
    card.append(element("b"), element("span", {}, whenOf(event)), element("span", {}, size), element("i", { className: "badge" }), element("i", { className: "guess" }));
    return card;
  },
  paint(card, event) {
    card.querySelector("b").textContent = card.title = eventTitle(event);
    card.querySelector(".badge").textContent = eventMarks[event].verdict;
    card.querySelector(".guess").textContent = guessOf(event);
    card.classList.toggle("beyond", Boolean(view.collection) && !isMember(event));
    paintState(card, eventMarks[event], isChosen(event));
  },
  note({ length }) {
    if (!data.count) return "Nothing stood out. A lower --threshold, or --top, finds weaker events.";
    if (view.collection) return "The surest come first. Those in grey lie beyond the cut-off.";
    if (!length) return `None of the ${number(data.count)} passes these filters.`;
    const share = `${view.passing.length < data.count ? `${number(view.passing.length)} of` : "All"} ${number(data.count)}`;
    const order = groups.length && $("sort").value === "rank" ? " By rank, each is a clear sound unlike those before it." : "";
    return `${share}${length < view.passing.length ? `, as ${counted(length, "call")}` : ""}.${order} A filled dot means not yet heard.`;
  },
});

const GROUP_ORDERS = {
  size: ["Commonest first", (group) => -group.events.length, "Most events first"],
  rarity: ["Rarest first", (group) => -group.rarity, "Those least like any others first"],
};
const depthOf = (group) => (group.wind > 0.5 ? 2 : group.partOf ? 1 : 0);
const sortedGroups = (key = GROUP_ORDERS[$("order").value][1]) => groups.toSorted((a, b) => depthOf(a) - depthOf(b) || key(a) - key(b));

function pickGroup(group, event = group.examples[0]) {
  changeView({ group, collection: null });
  choose(event);
}

const groupCards = new Cards("groups", {
  rows: 2,
  make(group) {
    const [{ examples }, { rates, habit }] = [group, (group.hours ??= hoursOf(group))];
    const bar = (rate, hour) => element("i", { title: hours(hour), style: `height: ${(100 * rate) / Math.max(...rates)}%` });
    const name = element("button", { className: "link", title: "List its events", onclick: () => showList({ group }) }, groupName(group));
    return element(
      "article",
      {},
      element("div", { className: "examples" }, ...examples.map((event) => Object.assign(picture(event, () => pickGroup(group, event)), { ariaLabel: `Play #${event + 1}` }))),
      element("div", { className: "row" }, name, element("span", {}, counted(group.events.length, "event")), element("button", { className: "collects", onclick: () => collect(examples) }, "Collect")),
      element("p", { className: "hint" }, `${group.wind > 0.5 ? "Wind or rumble" : pitchOf(examples[0])} · ${counted(group.calls, "call")} · ${group.partOf ? `in the songs of Group ${group.partOf}` : habit}`),
      element("div", { className: "hours", hidden: !rates.some(Boolean) }, ...rates.map(bar)),
      element("p", { className: "said" }),
    );
  },
  paint(tile, group) {
    const marks = group.events.filter((event) => isSaid(eventMarks[event])).map((event) => eventMarks[event]);
    const counts = Map.groupBy(marks, (mark) => nameOf(mark) || mark.verdict);
    const said = [...counts].filter(([text]) => text).sort((a, b) => b[1].length - a[1].length).map(([text, own]) => `${number(own.length)} ${text}`);
    tile.lastChild.textContent = tile.lastChild.title = said.length ? `You marked ${said.join(", ")}` : "";
    tile.classList.toggle("chosen", group === view.group);
    for (const card of tile.firstChild.children) paintState(card, eventMarks[card.firstChild.event], isChosen(card.firstChild.event));
  },
  note: ({ length }) => `${counted(length, "group")} of like sounds, by Earmark's guess. ${GROUP_ORDERS[$("order").value][2]}; parts of songs and wind last.${recordedHours.size ? " Bars: 0–24 h." : ""}`,
});
