// Lists, tables, and the pane that shows one group.
const ROWS = 200, MEMBERS = 500, RELATIVES = 6, FEW_LAYERS = 3;

function printed(value) {
  if (typeof value !== "number") return value ?? "";
  return value && Math.abs(value) < 0.005 ? value.toExponential(0) : value.toFixed(2);
}

// A link to a group. In a table it is a cell that also has a plain `value`.
function link(layer, group, text = layer.label(group), node = undefined) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go({ layer, group, node }, { focus: true });
  };
  return make("a", [text], { href: addressOf({ layer, group, node }), onclick });
}

// Makes a list one stop for the Tab key, with arrow keys to move inside it.
function oneStop(list, selector) {
  const stops = () => [...list.querySelectorAll(selector)];
  list.stopAt = (chosen) => stops().forEach((each) => (each.tabIndex = each === chosen ? 0 : -1));
  list.onkeydown = (event) => {
    const all = stops(), at = all.indexOf(event.target);
    const moves = { ArrowDown: at + 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowLeft: at - 1, Home: 0, End: all.length - 1 };
    if (at < 0 || event.altKey || !all[moves[event.key]]) return;
    event.preventDefault();
    all[moves[event.key]].focus();
  };
  list.addEventListener("focusin", ({ target }) => target.matches(selector) && list.stopAt(target));
  return list;
}

// Fills a list a batch at a time. Returns the buttons that show more of it, and `reveal`, which
// returns the element at a position. One that is far away starts the list afresh, near there.
function inBatches(list, count, batch, selector, render) {
  oneStop(list, selector);
  let start = 0, stop = 0;
  function span(from, to) {
    to = Math.min(to, count);
    list.prepend(...range(start - from, from).map(render));
    list.append(...range(to - stop, stop).map(render));
    [start, stop] = [from, to];
    Object.assign(earlier, { textContent: `Show earlier (${number(start)})`, hidden: !start });
    Object.assign(more, { textContent: `Show more (${number(count - stop)} left)`, hidden: stop === count });
    list.stopAt(list.querySelector(selector));
  }
  function reveal(at) {
    if (at < start || at >= stop) {
      list.replaceChildren();
      start = stop = at - (at % batch);
      span(start, start + batch);
    }
    return list.children[at - start];
  }
  const widen = (from, to, at) => {
    span(from, to);
    reveal(at).querySelector(selector).focus();
  };
  const step = Math.max(batch, ROWS);
  const earlier = button("", () => widen(Math.max(0, start - step), stop, start - 1));
  const more = button("", () => widen(start, stop + step, stop));
  span(0, batch);
  return { buttons: [earlier, more], reveal };
}

// Only long text may wrap.
function cell(content) {
  const element = make("td", [content].flat());
  element.classList.toggle("prose", element.textContent.length > 16);
  return element;
}

// Returns a table and its tools. A column has a heading, a value for each item and, if the value
// is not to be printed as it is, a way to show it.
function table(title, items, columns, batch = ROWS) {
  const body = make("tbody", []);
  const { buttons, reveal } = inBatches(body, items.length, batch, "td:first-child a", (at) => make("tr", columns.map(
    ([, value, show]) => cell(show ? show(items[at]) : printed(value(items[at]))),
  )));
  const head = make("tr", columns.map(([text]) => make("th", [explained(text)], { scope: "col" })));
  const save = button("Download CSV", () => download(title, [
    columns.map(([heading]) => heading), ...items.map((item) => columns.map(([, value]) => value(item))),
  ]), `Download CSV of ${title}`);
  const grid = make("table", [make("thead", [head]), body], { ariaLabel: title });
  const whole = make("div", [make("div", [grid], { className: "scroll" }), tools(save, ...buttons)]);
  return Object.assign(whole, { body, reveal });
}
const countColumn = (heading, value) => [heading, value, (item) => number(value(item))];

// Links a term to its meaning.
function explained(text) {
  const term = byId(`term-${text.replace(/\W+/g, "-")}`);
  return term ? make("a", [text], { href: `#${term.id}`, title: term.lastChild.textContent, tabIndex: -1 }) : text;
}

// Returns the columns that describe each group of a layer.
function factsOf(layer) {
  const own = layer.columns.map(([heading, values]) => [heading, (group) => values[group]]);
  const byMode = (modeNames ?? []).map((name, mode) => countColumn(
    name, (group) => layer.nodesIn(group).filter((node) => modes[node] === mode).length,
  ));
  return [countColumn("size", (group) => layer.sizes[group]), ...byMode, ...own];
}

function copyButton(members, title) {
  const text = () => members.map(({ node }) => nodes[node]).join("\n");
  return button("Copy", () => copy(text(), counted(members.length, "name")), `Copy ${title}`);
}

// Returns names to read, select or pick. Confidence is drawn by the style, so it is never copied.
function nameList(members, marked) {
  const shown = [...members], at = shown.findIndex(({ node }) => node === marked);
  if (at > 0) shown.unshift(...shown.splice(at, 1));
  const list = make("ul", [], { className: "names" });
  const { buttons } = inBatches(list, shown.length, MEMBERS, "span", (place) => {
    const { node, confidence } = shown[place];
    const name = make("span", [node === marked ? make("mark", [nodes[node]]) : nodes[node]], { role: "button" });
    const pick = () => go({ ...state, node }, { focusNode: true });
    name.onclick = () => getSelection().isCollapsed && pick();
    name.onkeydown = (event) => {
      if (!["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      pick();
    };
    const item = make("li", [name]);
    if (typeof confidence === "number") item.dataset.confidence = printed(confidence);
    return item;
  });
  return [list, ...buttons];
}

function titledList(title, members, marked) {
  const heading = make("h4", [`${title} (${number(members.length)})`]);
  if (!members.length) return [heading];
  const bar = make("div", [heading, copyButton(members, title)], { className: "tools" });
  return [bar, ...nameList(members, marked)];
}

function membersPart({ layer, group, node }, title) {
  const members = layer.roster(group);
  const save = button("Download CSV", () => download(title, [
    ["node", ...(modes ? ["mode"] : []), ...(layer.percent ? ["confidence"] : [])],
    ...members.map(({ node, confidence }) => [
      nodes[node], ...(modes ? [modeNames[modes[node]]] : []), ...(layer.percent ? [confidence] : []),
    ]),
  ]), "Download CSV of the members");
  const heading = make("h4", [`Members (${number(members.length)})${layer.percent ? ", with confidence" : ""}`]);
  const lists = modeNames
    ? modeNames.flatMap((name, mode) => titledList(name, members.filter((each) => modes[each.node] === mode), node))
    : nameList(members, node);
  return [make("div", [heading, copyButton(members, "all members"), save], { className: "tools" }), ...lists];
}

function matchPart({ layer, group, node }) {
  if (!layer.matches) return [];
  const match = layer.match(group), { heading } = layer.matches;
  const title = make("h4", [heading[0].toUpperCase() + heading.slice(1)], { className: "part" });
  if (!match) return [title, note("There is none: no member is shared.")];
  // Missing and extra are always said of the prediction.
  const sides = [layer.roster(group), match.layer.roster(match.group)];
  const [predicted, known] = layer === layers.at(-1) ? sides.reverse() : sides;
  const among = (members) => {
    const held = new Set(members.map((each) => each.node));
    return (each) => held.has(each.node);
  };
  const [isPredicted, isKnown] = [among(predicted), among(known)];
  return [make("div", [
    title,
    make("p", [link(match.layer, match.group), `, with a Jaccard index of ${printed(match.jaccard)}`]),
    ...titledList("Shared", predicted.filter(isKnown), node),
    ...titledList("Missing from the prediction", known.filter((each) => !isPredicted(each)), node),
    ...titledList("Extra in the prediction", predicted.filter((each) => !isKnown(each)), node),
  ], { id: "match" })];
}

function treePart({ layer, group }) {
  if (!layer.parents) return [];
  const title = make("h4", ["Tree"], { className: "part" });
  const around = layer.ancestors(group);
  if (!around.length && !layer.children[group].length) return [title, note("It has no parent and no parts.")];
  const branch = (each, below) => {
    const match = layer.match(each), role = each === around.at(-1) ? "parent, " : "";
    const like = match ? `, like ${match.layer.label(match.group)} (${printed(match.jaccard)})` : "";
    const name = each === group ? make("b", [layer.label(each)]) : link(layer, each);
    const facts = make("small", [` ${role}${counted(layer.sizes[each], "member")}${like}`]);
    return make("li", [name, facts, ...(below.length ? [make("ul", below)] : [])]);
  };
  const grown = (each) => branch(each, layer.children[each].map(grown));
  const root = around.reduceRight((inner, each) => branch(each, [inner]), grown(group));
  const tree = oneStop(make("ul", [root], { id: "tree" }), "a");
  tree.stopAt(tree.querySelector("a"));
  return [title, tree];
}

// For each layer, the groups that share members with this one and are not in its tree.
function relativesPart({ layer, group }, title) {
  const members = layer.nodesIn(group);
  const inTree = new Set([group, ...layer.ancestors(group), ...layer.descendants(group)]);
  const parts = layers.flatMap((other) => {
    const pairs = other.overlaps(members).filter(([each]) => other !== layer || !inTree.has(each));
    if (!pairs.length) return [];
    const relation = ([each, shared]) => {
      const [holdsThis, isHeld] = [shared === members.length, shared === other.sizes[each]];
      return holdsThis ? (isHeld ? "the same" : "holds this one") : isHeld ? "part of this one" : "overlaps";
    };
    const listing = table(`${other.title} and ${title}`, pairs, [
      [other.noun, ([each]) => other.names[each], ([each]) => link(other, each, other.names[each])],
      ["relation", relation],
      countColumn("size", ([each]) => other.sizes[each]),
      countColumn("shared", ([, shared]) => shared),
    ], RELATIVES);
    const count = counted(pairs.length, other.noun, other.plural);
    return [make("details", [make("summary", [`${other.title}: ${count}`]), listing])];
  });
  for (const part of parts) part.open = parts.length <= FEW_LAYERS;
  return parts.length ? [make("h4", ["Shares members with"], { className: "part" }), ...parts] : [];
}

function groupPane(open) {
  const { layer, group } = open, title = `${layer.title}: ${layer.label(group)}`;
  const facts = factsOf(layer).flatMap(([heading, value, show]) => value(group) === null ? [] : [
    make("div", [make("dt", [explained(heading)]), make("dd", [show?.(group) ?? printed(value(group))])]),
  ]);
  return [
    make("h3", [title], { tabIndex: -1 }),
    make("dl", facts, { className: "inline" }),
    ...membersPart(open, title), ...treePart(open), ...matchPart(open), ...relativesPart(open, title),
    tools(button("Back to the list", () => byId("groups").querySelector("[aria-current] a").focus())),
  ];
}
