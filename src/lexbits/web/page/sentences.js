// What a row's numbers mean.

const LEVEL = 0.05;

function pairSentence(row, measure) {
  const effect = row.pmi >= 0 ? "lowers" : "raises";
  const more = {
    salience: `Weighted by the logarithm of the count, that is a salience of ${spell(row.salience)}.`,
    log_dice: `Its logDice is ${spell(row.log_dice)}, where 14 means that the two never occur apart.`,
    llr: `The log-likelihood ratio, ${spell(row.llr)}, is the evidence against independence; ` +
      "it takes every occurrence as independent, and so overstates it.",
  };
  return `“${row.term}” occurs ${counted(row.count, "time")} where independent words would give ` +
    `${spell(row.expected)}, so each word ${effect} the other's surprisal by ` +
    `${spell(Math.abs(row.pmi))} bits (PMI). ${more[measure] ?? ""}`;
}

function keywordSentence(row, measure) {
  const rate = row.count_rest
    ? `${spell(2 ** row.log_ratio)} times its rate elsewhere (a log ratio of ${spell(row.log_ratio)} bits)`
    : "and never elsewhere";
  const score = measure === "llr"
    ? `Its log-likelihood ratio, which ignores documents, is ${spell(row.llr)}.`
    : `It adds ${spell(row.residual)} bits to the divergence between the groups (its residual).`;
  let verdict = "There are too few documents to test it.";
  if (row.q !== null) {
    verdict = row.q > LEVEL
      ? `Judged by documents, that could be chance (q = ${spell(row.q)}).`
      : `Judged by documents, that is unlikely to be chance (q = ${spell(row.q)}).`;
  }
  return `“${row.term}” occurs ${counted(row.count, "time")} in ${counted(row.documents, "document")} ` +
    `of ${row.group}, ${rate}. ${score} ${verdict}`;
}

function distanceSentence(row) {
  const apart = `The words of ${row.group1} and ${row.group2} are ${spell(row.divergence)} bits ` +
    "apart, on a scale from 0 to 1.";
  if (row.chance === null) return `${apart} With one document each, there is no chance level.`;
  return `${apart} Dealing their documents out at random gives ${spell(row.chance)} on average, so ` +
    `the difference ${row.p > LEVEL ? "could be" : "is unlikely to be"} chance (p = ${spell(row.p)}).`;
}
