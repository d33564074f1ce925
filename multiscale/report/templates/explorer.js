// What is open, how the address keeps it, and the search.
const MOST_HITS = 12, PREVIEW = 3;
// The layer, the open group in it and the marked node. The last two may be undefined.
let state = {}, listing;

function addressOf({ layer, group, node }) {
  const parts = { list: layer.title, open: layer.names[group], node: node === undefined ? node : nodeLabel(node) };
  return `#${new URLSearchParams(Object.entries(parts).filter(([, text]) => text !== undefined))}`;
}

function stateIn(address) {
  const parts = new URLSearchParams(address.slice(1)), layer = layerCalled(parts.get("list"));
  const known = (position) => (position < 0 ? undefined : position);
  const node = parts.has("node") ? nodes.findIndex((_, at) => nodeLabel(at) === parts.get("node")) : -1;
  return layer && { layer, group: known(layer.names.indexOf(parts.get("open"))), node: known(node) };
}

function remember(how) {
  try {
    history[how](null, "", addressOf(state));
  } catch {
    // A mail program's preview has no address to keep it in.
  }
}

// Opens something at the reader's wish. Typing replaces the address, so Back skips the letters.
function go(next, { focus, focusNode, replace } = {}) {
  show(next);
  if (location.hash !== addressOf(next)) remember(replace ? "replaceState" : "pushState");
  if (focus || focusNode) focusOn(focusNode || next.group === undefined ? "node" : "group");
}

function focusOn(pane) {
  const heading = byId(pane).querySelector("h3");
  if (!heading) return;
  heading.focus({ preventScroll: true });
  const { top } = heading.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) byId(pane).scrollIntoView();
}

function show(next) {
  if (next.layer !== state.layer) showLayer(next.layer);
  state = next;
  byId("node").replaceChildren(...(next.node === undefined ? [] : nodePane(next.node)));
  byId("group").replaceChildren(...(next.group === undefined ? [] : groupPane(next)));
  listing.body.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (next.group === undefined) return;
  const row = listing.reveal(next.group), box = row.closest(".scroll");
  row.ariaCurrent = "true";
  listing.body.stopAt(row.querySelector("a"));
  const below = row.offsetTop - box.scrollTop;
  if (below < row.offsetHeight || below > box.clientHeight - row.offsetHeight) {
    box.scrollTop = row.offsetTop - box.clientHeight / 3;
  }
}

function showLayer(layer) {
  layers.forEach((each, at) => (byId("layers").children[at].ariaPressed = each === layer));
  for (const view of byId("views").children) view.hidden = view.dataset.layer !== layer.title;
  const name = (group) => layer.names[group];
  const [size, ...facts] = factsOf(layer);
  const columns = [[layer.noun, name, (group) => [...swatch(layer, group), link(layer, group, name(group))]], size];
  if (layer.matches) {
    const match = (group) => layer.match(group);
    columns.push(
      [layer.matches.heading, (group) => match(group)?.layer.names[match(group).group]],
      ["Jaccard", (group) => match(group)?.jaccard],
    );
  }
  columns.push(...facts);
  if (layer.parents) columns.push(["parent", (group) => layer.names[layer.parents[group]]]);
  if (columns.length < 4) columns.push(["some members", (group) => preview(layer, group)]);
  listing = table(layer.title, range(layer.names.length), columns);
  listing.body.onclick = ({ target }) => {
    if (!target.closest("a") && getSelection().isCollapsed) target.closest("tr")?.querySelector("a").click();
  };
  listing.lastChild.append(button("Download all members", () => downloadMembers(layer)));
  byId("groups").replaceChildren(layer.names.length ? listing : note(`There are no ${layer.plural}.`));
}

function downloadMembers(layer) {
  const present = (cells) => cells.filter((_, at) => [true, true, modes, layer.percent][at]);
  const rows = Array.from(layer.members, (node, seat) => present([
    layer.names[layer.groups[seat]], nodes[node], modeNames?.[modes[node]], layer.confidence(seat),
  ]));
  download(`${layer.title} members`, [present([layer.noun, "node", "mode", "confidence"]), ...rows]);
}

// Returns the dot that ties a community to its colour in the picture. Lone nodes have none.
function swatch(layer, group) {
  if (!layer.isLevel || layer.sizes[group] === 1) return [];
  return [make("i", [], { style: `background: ${data.colours[layer.names[group] % data.colours.length]}` })];
}

function preview(layer, group) {
  const names = layer.nodesIn(group).slice(0, PREVIEW).map((node) => nodes[node]);
  return names.join(", ") + (layer.sizes[group] > PREVIEW ? ", …" : "");
}

function nodePane(node) {
  const heading = make("h3", [`Where ${nodeLabel(node)} is`], { tabIndex: -1 });
  const places = layers.flatMap((layer) => layer.seatsOf(node).map((seat) => ({ layer, seat, group: layer.groups[seat] })));
  const without = layers.filter((layer) => !places.some((place) => place.layer === layer));
  const absent = without.map((layer) => note(
    `${layer.title}: it is in no ${layer.noun}${layer.isLevel ? ", since its component is too small to count" : ""}.`,
  ));
  if (!places.length) return [heading, ...absent];
  const columns = [
    [layers[0].noun, ({ layer, group }) => layer.names[group], ({ layer, group }) => link(layer, group, undefined, node)],
    ["in", ({ layer }) => layer.title],
    countColumn("size", ({ layer, group }) => layer.sizes[group]),
  ];
  if (layers[0].percent) columns.push(["confidence", ({ layer, seat }) => layer.confidence(seat)]);
  return [heading, table(`groups of ${nodeLabel(node)}`, places, columns, RELATIVES), ...absent];
}

// Returns what to open for a node: its first group, in this layer or else in any.
function homeOf(node, preferred = state.layer, others = layers) {
  for (const layer of [preferred, ...others]) {
    const [seat] = layer.seatsOf(node);
    if (seat !== undefined) return { layer, group: layer.groups[seat], node };
  }
  return { layer: preferred, node };
}

function search({ entered }) {
  const typed = byId("search").value.trim();
  const { hits, isSure } = typed ? lookUp(typed) : { hits: [] };
  const target = ({ node, layer, group }) => (layer ? { layer, group } : homeOf(node));
  const list = make("ul", [], { className: "hits" });
  const { buttons } = inBatches(list, hits.length, MOST_HITS, "button", (at) => {
    const { node, layer, group } = hits[at];
    const text = layer ? `${layer.title}: ${layer.names[group]}` : nodeLabel(node);
    return make("li", [button(text, () => go(target(hits[at]), { focus: true }))]);
  });
  byId("hits").replaceChildren(...(hits.length > 1 ? [list, ...buttons] : []));
  const found = `${counted(hits.length, "name")} found. Press Enter to go to ${hits[0]?.name}.`;
  byId("found").textContent = hits.length ? found : typed && `No name contains “${typed}”.`;
  if (hits.length && (isSure || entered)) go(target(hits[0]), { focus: entered, replace: !entered });
  else if (state.node !== undefined) go({ ...state, node: undefined }, { replace: true });
}

function pickLayer(layer) {
  if (layer === state.layer) return;
  const first = { layer, group: layer.names.length ? 0 : undefined };
  go(state.node === undefined ? first : homeOf(state.node, layer, []));
}

function followAddress(event) {
  const wanted = stateIn(location.hash), start = layers[data.first];
  if (wanted) {
    if (state.layer && addressOf(wanted) === addressOf(state)) return;
    show(wanted);
    focusOn(wanted.group === undefined ? "node" : "group");
  } else if (location.hash && event) {
    // The browser has jumped to a section or a term. What is open stays in the address.
    remember("replaceState");
  } else {
    show({ layer: start, group: start.names.length ? 0 : undefined });
  }
}

layers.forEach((layer, at) => (byId("layers").children[at].onclick = () => pickLayer(layer)));
Object.assign(byId("search"), {
  oninput: () => search({ entered: false }),
  onkeydown: (event) => event.key === "Enter" && !event.isComposing && search({ entered: true }),
  disabled: false,
});
addEventListener("hashchange", followAddress);
byId("waiting").remove();
followAddress();
