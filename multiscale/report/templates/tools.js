// What every page has: building elements, copying and downloading.
// Names reach the page only as text nodes, never as markup.
const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;

function make(tag, children, properties) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
const note = (text) => make("p", [text], { className: "note" });
const button = (text, onclick, ariaLabel = null) => make("button", [text], { onclick, ariaLabel });
const tools = (...buttons) => make("p", buttons, { className: "tools" });

let fading;
function tell(text) {
  byId("told").textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => (byId("told").textContent = ""), 3000);
}

async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page served over plain HTTP, or shown in a frame, has only the older way.
    document.addEventListener("copy", (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    }, { once: true });
    if (!document.execCommand("copy")) return tell("The browser refused to copy. Download the CSV.");
  }
  tell(`Copied ${what}.`);
}

// As in the package's other tables, text that a spreadsheet would run gets an apostrophe.
const FORMULA = new RegExp(`^${document.documentElement.dataset.formula}`);
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${FORMULA.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

function download(title, rows) {
  const lines = rows.map((cells) => `${cells.map(csvCell).join(",")}\r\n`);
  // The byte order mark tells Excel that this is UTF-8.
  const href = URL.createObjectURL(new Blob(["\ufeff", lines.join("")], { type: "text/csv" }));
  const name = title.toLowerCase().match(/[\p{L}\p{N}]+/gu).join("-").slice(0, 80);
  make("a", [], { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Undoes the printing of a cell: "1,200" is a number again, and a dash is no value.
function unprinted({ textContent: text }) {
  if (text === "-") return null;
  return /^-?\d+(,\d{3})*(\.\d+)?(e[-+]\d+)?$/.test(text) ? Number(text.replaceAll(",", "")) : text;
}

for (const control of document.querySelectorAll("[data-csv]")) {
  const { rows } = control.parentElement.previousElementSibling.querySelector("table");
  control.onclick = () => download(control.dataset.csv, [...rows].map((row) => [...row.cells].map(unprinted)));
  control.hidden = false;
}
for (const control of document.querySelectorAll("[data-copy]")) {
  control.onclick = () => copy(control.dataset.copy, "the methods text");
  control.hidden = false;
}
