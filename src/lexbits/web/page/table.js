// A table that sorts, searches and downloads. Tab reaches it, arrows move in it, Enter opens a row.

class Table {
  constructor(name, { open, doubtful = () => false, onDraw = () => {} }) {
    Object.assign(this, { name, open, doubtful, onDraw });
    this.search = element("input", { type: "search", oninput: () => this.draw() });
    this.controls = [
      element("label", {}, "Search", this.search),
      element("button", { onclick: () => this.download() }, "Download CSV"),
    ];
    this.head = element("tr");
    this.body = element("tbody", { onkeydown: (event) => this.move(event) });
    this.status = element("p", { class: "note", role: "status" });
    const table = element("table", { "aria-label": name }, element("thead", {}, this.head), this.body);
    this.node = element("div", {}, element("div", { class: "scroll" }, table), this.status);
  }

  show(rows, columns, key) {
    Object.assign(this, { rows, columns, key, descending: true });
    this.head.replaceChildren(...columns.map((column) => element(
      "th",
      { scope: "col", class: this.isText(column) ? null : "number" },
      element("button", { onclick: () => this.sortBy(column) }, column),
    )));
    this.draw();
  }

  isText(column) {
    return typeof this.rows[0]?.[column] === "string";
  }

  sortBy(column) {
    const smallFirst = this.isText(column) || column === "p" || column === "q";
    this.descending = column === this.key ? !this.descending : !smallFirst;
    this.key = column;
    this.draw();
  }

  compare(one, other) {
    if (one === null || other === null) return (one === null) - (other === null);
    const order = typeof one === "string"
      ? one.localeCompare(other, undefined, { numeric: true })
      : one - other;
    return this.descending ? -order : order;
  }

  draw() {
    const wanted = this.search.value.trim().normalize().toLowerCase();
    const texts = this.columns.filter((column) => this.isText(column));
    this.shown = this.rows.filter((row) => texts.some((c) => row[c].toLowerCase().includes(wanted)));
    if (this.key) this.shown.sort((one, other) => this.compare(one[this.key], other[this.key]));
    [...this.head.children].forEach((cell, at) => {
      const order = this.descending ? "descending" : "ascending";
      cell.setAttribute("aria-sort", this.columns[at] === this.key ? order : "none");
    });
    this.body.replaceChildren(...this.shown.map((row, at) => element(
      "tr",
      { tabindex: at ? -1 : 0, class: this.doubtful(row) ? "doubtful" : null, onclick: () => this.open(row) },
      this.columns.map((c) => element("td", { class: texts.includes(c) ? null : "number" }, spell(row[c]))),
    )));
    const doubted = this.shown.filter(this.doubtful).length;
    this.status.textContent = `${spell(this.shown.length)} of ${counted(this.rows.length, "row")}` +
      (doubted ? `; the ${spell(doubted)} in grey italics could be chance.` : ".");
    this.onDraw(this.shown);
  }

  move(event) {
    const row = event.target;
    const next = {
      ArrowDown: row.nextSibling,
      ArrowUp: row.previousSibling,
      Home: this.body.firstChild,
      End: this.body.lastChild,
    }[event.key];
    if (event.key === "Enter" || event.key === " ") row.click();
    else if (next) {
      [row.tabIndex, next.tabIndex] = [-1, 0];
      next.focus();
    } else return;
    event.preventDefault();
  }

  download() {
    const columns = Object.keys(this.rows[0] ?? {}).filter((column) => column !== "lines");
    // A spreadsheet would run a cell that starts like a formula.
    const cell = (value) => typeof value === "string"
      ? `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`
      : value ?? "";
    const lines = [columns, ...this.shown.map((row) => columns.map((column) => cell(row[column])))];
    const file = new Blob(["\ufeff", lines.join("\n"), "\n"], { type: "text/csv" });
    element("a", { href: URL.createObjectURL(file), download: `${this.name}.csv` }).click();
  }
}
