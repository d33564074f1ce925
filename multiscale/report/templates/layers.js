// The explorer's data. A node and a group are positions in their lists.
async function unpack(text) {
  const letters = atob(text), bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

const range = (count, start = 0) => Array.from({ length: count }, (_, at) => start + at);
const collator = new Intl.Collator("en", { numeric: true });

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
    this.children = this.sizes.map(() => []);
    this.parents?.forEach((parent, group) => this.children[parent]?.push(group));
  }

  // A bare number says little, so it gets the noun.
  label(group) {
    return /^\d+$/.test(this.names[group]) ? `${this.noun} ${this.names[group]}` : this.names[group];
  }

  nodesIn(group) {
    return [...this.members.subarray(this.starts[group], this.starts[group + 1])];
  }

  // Returns the members with their confidence, the firmest first and then by name.
  roster(group) {
    return range(this.sizes[group], this.starts[group])
      .map((seat) => ({ node: this.members[seat], confidence: this.confidence(seat) }))
      .sort((a, b) => b.confidence - a.confidence || collator.compare(nodes[a.node], nodes[b.node]));
  }

  confidence(seat) {
    return this.percent && this.percent[seat] / 100;
  }

  seatsOf(node) {
    const seats = [];
    for (let at = -1; (at = this.members.indexOf(node, at + 1)) >= 0; ) seats.push(at);
    return seats;
  }

  // Returns how many of these nodes each group holds, the most first.
  overlaps(wanted) {
    const marks = new Uint8Array(nodes.length), shared = new Map();
    for (const node of wanted) marks[node] = 1;
    this.members.forEach((node, seat) => {
      if (marks[node]) shared.set(this.groups[seat], (shared.get(this.groups[seat]) ?? 0) + 1);
    });
    return [...shared].sort((a, b) => b[1] - a[1]);
  }

  // Returns the groups around one, from the outermost in.
  ancestors(group) {
    const parent = this.parents?.[group] ?? null;
    return parent === null ? [] : [...this.ancestors(parent), parent];
  }

  descendants(group) {
    return this.children[group].flatMap((child) => [child, ...this.descendants(child)]);
  }

  match(group) {
    if ((this.matches?.groups[group] ?? null) === null) return null;
    const { layer, groups, jaccard } = this.matches;
    return { layer: layerCalled(layer), group: groups[group], jaccard: jaccard[group] };
  }
}

const data = await unpack(byId("data").textContent);
const { nodes, modes, modeNames } = data;
const layers = data.layers.map((fields) => new Layer(fields));
const layerCalled = (title) => layers.find((layer) => layer.title === title);
const nodeLabel = (node) => (modes ? `${nodes[node]} (${modeNames[modes[node]]})` : nodes[node]);

// Case, accents and Unicode's several ways to write one letter make no difference to a search.
const folded = (text) =>
  text.normalize("NFKD").toLowerCase().toUpperCase().replace(/[\u0300-\u036f]/g, "").trim();

let index;
// Returns the nodes and named groups whose names hold a text: the very name, then shorter ones.
function lookUp(typed) {
  index ??= [
    ...nodes.map((name, node) => ({ name, node, key: folded(name) })),
    ...layers.flatMap((layer) => layer.isLevel ? [] : layer.names.map((name, group) => (
      { name, layer, group, key: folded(name) }
    ))),
  ];
  const key = folded(typed), rank = (hit) => (hit.name === typed ? 0 : hit.key.length);
  const hits = index.filter((hit) => hit.key.includes(key)).sort((a, b) => rank(a) - rank(b));
  return { hits, isSure: hits.length === 1 || hits[0]?.key === key };
}
