// Names reach the page only as text nodes, never as markup.
const BATCH = 200, MOST_HITS = 30, MOST_OVERLAPS = 6, PREVIEW = 4;
const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const share = (percent) => (percent / 100).toFixed(2);
const collator = new Intl.Collator("en", { numeric: true });

function make(tag, children, properties) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
const note = (text) => make("p", [text], { className: "note" });
const button = (children, onclick) => make("button", children, { onclick });
const row = (cells, tag = "td") => make("tr", cells.map((cell) => make(tag, [cell].flat())));
const table = (headings, body) => make("table", [make("thead", [row(headings, "th")]), body]);

// Fills a container a batch at a time, and returns the button that adds the next batch.
function inBatches(container, count, render) {
  const more = make("button", [], { className: "more" });
  more.onclick = () => {
    const start = container.children.length, stop = Math.min(count, start + BATCH);
    for (let index = start; index < stop; index++) container.append(render(index));
    more.textContent = `Show more (${number(count - stop)} left)`;
    more.hidden = stop === count;
  };
  more.onclick();
  return more;
}

async function unpack(text) {
  const letters = atob(text), bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

// A layer lists its memberships group by group. A "seat" is a position in that list.
class Layer {
  constructor({ steps, ...fields }) {
    Object.assign(this, fields);
    let node = 0;
    this.members = Int32Array.from(steps, (step) => (node += step));
    this.groups = new Int32Array(steps.length);
    this.starts = [0];
    this.sizes.forEach((size, group) => {
      this.groups.fill(group, this.starts[group], this.starts[group] + size);
      this.starts.push(this.starts[group] + size);
    });
  }

  name(group) {
    return this.names ? this.names[group] : String(group);
  }

  seatsIn(group) {
    return Array.from({ length: this.sizes[group] }, (_, at) => this.starts[group] + at);
  }

  seatsOf(wanted) {
    const seats = [];
    this.members.forEach((node, seat) => wanted.has(node) && seats.push(seat));
    return seats;
  }

  meanPercent(group) {
    return this.seatsIn(group).reduce((sum, seat) => sum + this.percent[seat], 0) / this.sizes[group];
  }
}

const data = await unpack(byId("data").textContent);
const { nodes, noun } = data;
const layers = data.layers.map((fields) => new Layer(fields));
const lowered = nodes.map((name) => name.toLowerCase());
let picked = null;

function pickLayer(layer) {
  if (layer === picked) return;
  picked = layer;
  layers.forEach((each, index) => {
    byId("layers").children[index].setAttribute("aria-pressed", each === layer);
    if (byId("views")) byId("views").children[index].hidden = each !== layer;
  });
  // Where the facts leave room, the last column shows some members.
  const facts = layer.percent
    ? [["confidence", (group) => share(layer.meanPercent(group))]]
    : layer.columns.map(([heading, values]) => [heading, (group) => values[group]]);
  if (facts.length < 3) facts.push(["members", (group) => preview(layer, group)]);
  const body = make("tbody", []);
  const more = inBatches(body, layer.sizes.length, (group) => {
    const cells = facts.map(([, value]) => value(group));
    const line = row([[...swatch(layer, group), button([layer.name(group)])], number(layer.sizes[group]), ...cells]);
    return Object.assign(line, { onclick: () => goToGroup(layer, group) });
  });
  byId("groups").replaceChildren(table([noun, "size", ...facts.map(([heading]) => heading)], body), more);
  byId("groups").scrollTop = 0;
  byId("group").replaceChildren();
  if (layer.sizes.length) openGroup(layer, 0);
}

// Returns the dot that ties a community to its colour in the picture. Lone nodes have none.
function swatch(layer, group) {
  if (!byId("views") || layer.sizes[group] === 1) return [];
  return [make("i", [], { style: `background: ${data.colours[group % data.colours.length]}` })];
}

function preview(layer, group) {
  const names = layer.seatsIn(group).slice(0, PREVIEW).map((seat) => nodes[layer.members[seat]]);
  return names.join(", ") + (layer.sizes[group] > PREVIEW ? ", …" : "");
}

function goToGroup(layer, group) {
  pickLayer(layer);
  openGroup(layer, group);
  byId("group").scrollIntoView({ block: "nearest" });
}

function openGroup(layer, group) {
  byId("groups").querySelectorAll("tbody tr")
    .forEach((line, index) => line.setAttribute("aria-current", index === group));
  const firmness = (seat) => layer.percent?.[seat] ?? 0;
  const name = (seat) => nodes[layer.members[seat]];
  const seats = layer.seatsIn(group)
    .sort((a, b) => firmness(b) - firmness(a) || collator.compare(name(a), name(b)));
  const chips = make("div", [], { className: "chips" });
  const more = inBatches(chips, seats.length, (index) => {
    const seat = seats[index];
    return nodeButton(layer.members[seat], layer.percent ? [make("small", [share(firmness(seat))])] : []);
  });
  const count = `${number(seats.length)} ${seats.length === 1 ? "member" : "members"}`;
  byId("group").replaceChildren(
    make("h3", [`${layer.title}, ${noun} ${layer.name(group)}`]),
    note(layer.percent ? `${count}, with the confidence of each.` : `${count}.`),
    chips, more, ...overlaps(layer, group),
  );
}

// Returns a table of the other groups that hold this group's members, or nothing if there are none.
function overlaps(layer, group) {
  const members = new Set(layer.seatsIn(group).map((seat) => layer.members[seat]));
  const lines = layers.flatMap((other) => {
    const shared = new Map();
    for (const seat of other.seatsOf(members)) {
      shared.set(other.groups[seat], (shared.get(other.groups[seat]) ?? 0) + 1);
    }
    if (other === layer) shared.delete(group);
    const links = [...shared].sort((a, b) => b[1] - a[1]).slice(0, MOST_OVERLAPS).map(([each, count]) =>
      button([other.name(each), make("small", [` (${number(count)})`])], () => goToGroup(other, each)));
    if (shared.size > links.length) links.push(make("small", [`and ${number(shared.size - links.length)} more`]));
    return links.length ? [row([other.title, links])] : [];
  });
  return lines.length ? [table(["also in", `${noun} (shared members)`], make("tbody", lines))] : [];
}

function nodeButton(node, extra = []) {
  return button([nodes[node], ...extra], () => {
    showNode(node);
    byId("node").scrollIntoView({ block: "nearest" });
  });
}

function showNode(node) {
  const lines = layers.flatMap((layer) => {
    const seats = layer.seatsOf(new Set([node]));
    if (!seats.length) return [row([layer.title, "none", ""])];
    return seats.map((seat) => {
      const group = layer.groups[seat], percent = layer.percent?.[seat];
      const cells = [layer.title, button([layer.name(group)], () => goToGroup(layer, group)), number(layer.sizes[group])];
      if (layer.percent) cells.push([share(percent), make("meter", [], { value: percent / 100 })]);
      return row(cells);
    });
  });
  const headings = ["in", noun, "size", ...(layers[0].percent ? ["confidence"] : [])];
  byId("node").replaceChildren(make("h3", [`Node ${nodes[node]}`]), table(headings, make("tbody", lines)));
}

function search() {
  const typed = byId("search").value.trim(), query = typed.toLowerCase();
  byId("hits").replaceChildren();
  byId("node").replaceChildren();
  if (!query) return;
  const hits = [];
  lowered.forEach((name, node) => name.includes(query) && hits.push(node));
  // The very name comes first, then shorter names before longer ones.
  const rank = (node) => (nodes[node] === typed ? 0 : nodes[node].length);
  hits.sort((a, b) => rank(a) - rank(b));
  if (!hits.length) return byId("hits").append(note(`No node's name contains “${typed}”.`));
  const shown = hits.slice(0, MOST_HITS).map((node) => nodeButton(node));
  if (hits.length > MOST_HITS) shown.push(make("small", [`and ${number(hits.length - MOST_HITS)} more`]));
  byId("hits").append(make("div", shown, { className: "chips" }));
  if (hits.length === 1 || lowered[hits[0]] === query) showNode(hits[0]);
}

layers.forEach((layer, index) => (byId("layers").children[index].onclick = () => pickLayer(layer)));
Object.assign(byId("search"), { oninput: search, disabled: false });
pickLayer(layers[data.first]);
byId("waiting").remove();
