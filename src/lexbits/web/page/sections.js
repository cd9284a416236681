// The page, from the findings.

const findings = JSON.parse(document.getElementById("findings").textContent);

function objects({ columns, rows }) {
  return rows.map((row) => Object.fromEntries(columns.map((column, at) => [column, row[at]])));
}

function section(title, introduction, ...parts) {
  const id = title.toLowerCase();
  document.querySelector("nav").append(element("a", { href: `#${id}` }, title));
  const heading = [element("h2", {}, title), introduction && element("p", {}, introduction)];
  document.querySelector("main").append(element("section", { id }, heading, ...parts));
}

function controls(...parts) {
  return element("div", { class: "controls" }, ...parts);
}

function explorer(name, measures, { sentence, doubtful, columns, height, rows, choosers = [] }) {
  const [label, measure] = menu("Measure", measures, () => refresh());
  const open = (row) => showEvidence(row.term, sentence(row, measure.value), linesOf(row));
  const picture = element("div");
  const onDraw = (shown) => picture.replaceChildren(scatter(shown, height, "bits", { open, doubtful }));
  const table = new Table(name, { open, doubtful, onDraw });
  function refresh() {
    table.show(rows(measure.value), [...new Set(columns(measure.value))], measure.value);
  }
  refresh();
  const beside = element("div", { class: "beside" }, table.node, picture);
  return { refresh, parts: [controls(choosers, label, table.controls), beside] };
}

// A table holds the best rows by each measure, and shows those of the one that is chosen.
function best(rows, measure, most) {
  return [...rows].sort((one, other) => other[measure] - one[measure]).slice(0, most);
}

function collocations({ measures, each, rows }) {
  const pairs = objects(rows);
  const { parts } = explorer("collocations", measures, {
    sentence: pairSentence,
    columns: (measure) => ["term", "count", "expected", measure, "pmi"],
    height: "pmi",
    rows: (measure) => best(pairs, measure, each),
  });
  const introduction = pairs.length
    ? `The ${Math.min(each, pairs.length)} strongest pairs of adjacent words by the measure that ` +
      "you choose. Click a row or a point to see its lines."
    : "No pair of words is frequent enough. Try a lower --min-count.";
  section("Collocations", introduction, ...parts);
}

function keywordsSection({ measures, each, groupCount }, groups, keywords) {
  const [chooser, group] = menu("Group", groups.map((row) => row.group), () => refresh());
  const { refresh, parts } = explorer("keywords", measures, {
    sentence: keywordSentence,
    doubtful: (row) => row.q > LEVEL,
    columns: (measure) => ["term", "count", "count_rest", measure, "log_ratio", "q"],
    height: "log_ratio",
    rows: (measure) => best(keywords.filter((row) => row.group === group.value), measure, each),
    choosers: [chooser],
  });
  const some = groupCount > groups.length ? ` These are the ${groups.length} largest of ${spell(groupCount)} groups.` : "";
  const untested = keywords.some((row) => row.q === null)
    ? " Where q is empty there are too few documents for a test; --split cuts long ones into parts."
    : "";
  section(
    "Keywords",
    `Up to ${each} words that most mark each group. q tests a word by its documents: above ` +
      `${LEVEL} it could be chance, and its point is hollow.${untested}${some}`,
    ...parts,
  );
}

function marks(group, keywords) {
  const own = best(keywords.filter((row) => row.group === group), "residual", 8);
  if (!own.length) return [];
  const terms = own.map((row) => row.term).join(", ");
  return [element("h3", {}, `Against all other groups, ${group} has: ${terms}`), ...linesOf(own[0])];
}

function plainTable(name, rows, key, options) {
  const table = new Table(name, options);
  table.show(rows, Object.keys(rows[0]), key);
  return [controls(table.controls), table.node];
}

function build({ title, overview, pairs, contrasts, methods, command }) {
  document.title = `${title}: lexbits report`;
  document.querySelector("h1").textContent = title;
  const facts = element("dl", {}, Object.entries(overview).map(
    ([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, spell(value))),
  ));
  if (contrasts) {
    const [groups, keywords, distances] = [contrasts.groups, contrasts.keywords, contrasts.distances].map(objects);
    const size = (row) => `${row.group} has ${counted(row.words, "word")} in ${counted(row.documents, "document")}.`;
    section("Overview", null, facts, ...plainTable("groups", groups, null, {
      open: (row) => showEvidence(row.group, size(row), marks(row.group, keywords)),
    }));
    collocations(pairs);
    keywordsSection(contrasts, groups, keywords);
    const compared = new Set(distances.flatMap((row) => [row.group1, row.group2])).size;
    section(
      "Distances",
      "The Jensen–Shannon divergence of each two groups, in bits. Small groups are far apart by " +
        "chance alone, so read the excess over the chance level." +
        (compared < contrasts.groupCount ? ` These are the ${compared} largest groups.` : ""),
      ...plainTable("distances", distances, "excess", {
        doubtful: (row) => row.p > LEVEL,
        open: (row) => showEvidence(
          `${row.group1} and ${row.group2}`,
          distanceSentence(row),
          [row.group1, row.group2].flatMap((group) => marks(group, keywords)),
        ),
      }),
    );
  } else {
    section("Overview", "For keywords and distances, make the report with --by COLUMN.", facts);
    collocations(pairs);
  }
  section("Methods", methods, element("p", {}, "To make this report again:"), element("pre", {}, command));
}

build(findings);
