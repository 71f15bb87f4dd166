"use strict";
// The page is complete without this script. It computes nothing: it sorts, filters and looks up.

// A longer table of findings is folded to this many rows until the reader asks for more.
const ROWS_AT_FIRST = 12;
const PHONE = matchMedia("screen and (max-width: 40rem)");

function element(name, properties) {
  return Object.assign(document.createElement(name), properties);
}

// Calls `show` with the slider's data, its step, and words for where that step lies.
function onSlide(slider, show) {
  const data = JSON.parse(slider.querySelector("script").textContent);
  const input = slider.querySelector("input");
  function update() {
    const step = input.valueAsNumber;
    const isMoved = input.value !== input.defaultValue;
    const isInside = step >= slider.dataset.low && step <= slider.dataset.high;
    const place = isMoved ? `${isInside ? "inside" : "outside"} the declared range` : "the declared value";
    const words = show(data, step, place, isMoved).replace(" × ", "\u00a0×\u00a0");
    slider.querySelector("output").value = words;
    input.setAttribute("aria-valuetext", words);
  }
  input.addEventListener("input", update);
  update();
  slider.hidden = false;
}

function enableComparisonSlider(slider) {
  const values = slider.querySelectorAll("dd b");
  const panels = document.getElementById(slider.dataset.figure).querySelectorAll("svg");
  const cursors = Array.from(panels, (panel) => {
    const cursor = panel.appendChild(document.createElementNS(panel.namespaceURI, "line"));
    cursor.setAttribute("y1", "20.7%");
    cursor.setAttribute("y2", "86%");
    return cursor;
  });
  onSlide(slider, (steps, step, place, isMoved) => {
    const [p12, written, across, passes, texts] = steps[step];
    slider.dataset.p12 = p12;
    texts.forEach((text, index) => (values[index].textContent = text));
    for (const cursor of cursors) {
      cursor.setAttribute("x1", `${across}%`);
      cursor.setAttribute("x2", `${across}%`);
      cursor.classList.toggle("cursor", isMoved);
    }
    return `${written}, ${place}. The rule is ${passes ? "met" : "not met"}.`;
  });
}

// The tried value stands under each row's H4, so the declared value and its range stay in view.
function enableFindingsSlider(slider) {
  const rows = Array.from(document.querySelector("#tbl-results tbody").rows);
  const tried = rows.map((row) => row.querySelector(".right").appendChild(element("mark", { hidden: true })));
  onSlide(slider, (data, step, place, isMoved) => {
    const [p12, written, meeting] = data.steps[step];
    slider.dataset.p12 = p12;
    data.rows.forEach((row, index) => {
      if (!row) return;
      const [passes, values] = [row[0][step] === "1", row[1].split("|")];
      tried[index].hidden = !isMoved;
      tried[index].className = passes ? "met" : "";
      tried[index].textContent = isMoved ? `${passes ? "✓ " : ""}${values[step] ?? values.at(-1)}` : "";
    });
    const verb = meeting === "1" ? "meets" : "meet";
    return `${written}, ${place}. Of the ${slider.dataset.rows} findings in the table, ${meeting} ${verb} the rule.`;
  });
}

function enableSorting(table) {
  const [headers, rows] = [Array.from(table.tHead.rows[0].cells), Array.from(table.tBodies[0].rows)];
  const collator = new Intl.Collator("en", { numeric: true });
  headers.forEach((header, column) => {
    const button = element("button", { type: "button" });
    button.append(...header.childNodes);
    header.append(button);
    button.addEventListener("click", () => {
      const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      headers.forEach((other) => other.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const compare = (a, b) => {
        if (!("key" in a.dataset)) return sign * collator.compare(a.textContent, b.textContent);
        const [x, y] = [Number(a.dataset.key), Number(b.dataset.key)];
        return Number.isNaN(x) - Number.isNaN(y) || sign * (x - y) || 0;
      };
      table.tBodies[0].append(...rows.slice().sort((a, b) => compare(a.cells[column], b.cells[column])));
      table.dispatchEvent(new Event("sorted"));
    });
  });
}

// The filter reads each row's `data-search`, which holds its names and its conclusion but no notes.
function enableFilter(table) {
  const input = element("input", { type: "search", placeholder: "name or conclusion" });
  const [label, counter] = [element("label", { textContent: "Filter" }), element("output")];
  const [filter, more] = [element("p", { className: "filter" }), element("button", { type: "button", className: "more" })];
  label.append(input);
  filter.append(label, counter);
  table.parentElement.before(filter);
  table.parentElement.after(more);
  const simplified = (text) => text.toLowerCase().replace(/[-_]/g, " ");
  let isFolded = true;
  function show() {
    const words = input.value.split(/\s+/).map(simplified);
    const rows = Array.from(table.tBodies[0].rows);
    const matches = rows.filter((row) => words.every((word) => simplified(row.dataset.search).includes(word)));
    const isCut = isFolded && !input.value.trim() && matches.length > ROWS_AT_FIRST + 3;
    const shown = new Set(isCut ? matches.slice(0, ROWS_AT_FIRST) : matches);
    rows.forEach((row) => (row.hidden = !shown.has(row)));
    counter.value = `${shown.size} of ${rows.length} rows`;
    more.textContent = `Show all ${rows.length} rows`;
    more.hidden = !isCut;
  }
  input.addEventListener("input", show);
  table.addEventListener("sorted", show);
  more.addEventListener("click", () => {
    isFolded = false;
    show();
  });
  show();
}

// A table that is too wide is set tighter or, on a phone, as a card for each row, so that no number is out of view.
function fitTables() {
  const tables = Array.from(document.querySelectorAll(".scroll table"));
  tables.forEach((table) => table.classList.toggle("cards", table.classList.contains("searchable")));
  const isTooWide = (table) => table.offsetWidth > table.parentElement.clientWidth + 1;
  if (!PHONE.matches) return tables.filter(isTooWide).forEach((table) => table.classList.add("tight"));
  for (const table of tables.filter((it) => it.classList.contains("cards") || isTooWide(it))) {
    const titles = Array.from(table.tHead.rows[0].cells, (header) => header.textContent);
    for (const cell of table.querySelectorAll("td")) {
      cell.dataset.title = titles[cell.cellIndex];
      cell.classList.toggle("blank", ["", "–"].includes(cell.textContent));
    }
    table.classList.add("cards");
  }
}

document.querySelectorAll(".slider[data-figure]").forEach(enableComparisonSlider);
document.querySelectorAll(".slider[data-rows]").forEach(enableFindingsSlider);
document.querySelectorAll("table.sortable:has(tr + tr)").forEach(enableSorting);
document.querySelectorAll("table.searchable:has(tr + tr)").forEach(enableFilter);
fitTables();
PHONE.addEventListener("change", fitTables);

const contents = document.getElementById("table-of-contents");
contents.addEventListener("click", (event) => event.target.closest("a") && contents.togglePopover?.(false));
