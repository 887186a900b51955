// Awkward names, private data, and results that are empty, tiny or huge.

import assert from "node:assert/strict";
import { test } from "node:test";
import { range } from "d3-array";
import { tsvParse } from "d3-dsv";
import { read, Reader, table, tmap, writeTable } from "./support.js";

const views = ["Network", "Strata", "Samples", "Ordination", "Co-enrichment"];

// Samples along a gradient, with metadata that follows it.
const awkward = ["</script><b>x", "a & b", "体重", "<!--<script>", "=1+1"];
const ids = range(120).map((i) => awkward[i] ?? `person-${i}`);
writeTable("table.tsv", [
  ["id", "<i>taxon", "b", "c"],
  ...ids.map((id, i) => [id, 1 + i, 121 - i, 20 + i / 9]),
]);
writeTable("metadata.tsv", [
  ["id", ...awkward, "group", "patchy", "secret"],
  ...ids.map((id, i) => [
    id,
    ...awkward.map((_, k) => i + k),
    i < 60 ? "@low" : "<u>high",
    i < 40 ? "" : i % 5,
    `confidential-${i}`,
  ]),
]);
const run =
  "run --table table.tsv --metadata metadata.tsv --eps 1 --permutations 999 --coenrichment-percentile 100";
tmap(`${run} --resolution 12 --out names`);

test("names stay text in the page, its figures and its tables", async (t) => {
  const reader = await Reader.open(t, "names");
  for (const name of [...awkward, "group=<u>high", "<i>taxon"]) {
    await reader.search(name);
    await reader.press(name, "#ranking");
    assert.equal(await reader.text("#variable h2"), name);
    for (const view of ["Network", "Ordination"]) {
      await reader.press(view);
      assert.ok((await reader.figure()).words.includes(name), `${name} in ${view}`);
    }
  }
  await reader.search(awkward[0]);
  await reader.press(awkward[0], "#sample-hits");
  assert.equal(await reader.text("#sample h2"), awkward[0]);
  assert.equal(await reader.page.locator("b:not(#findings b), u, i:not(:empty)").count(), 0);
  assert.equal(await reader.page.locator("script").count(), 2);

  const saved = tsvParse(String(await reader.save("Save as TSV")));
  const guarded = [...awkward.slice(0, -1), "'=1+1"];
  assert.deepEqual(
    saved.slice(0, 5).map(({ sample }) => sample),
    guarded,
  );
  assert.ok(guarded.every((name) => saved.columns.includes(name)));
  assert.equal(saved[0].group, "'@low");
});

test("the page forbids requests, and carries its libraries' licences", async (t) => {
  const reader = await Reader.open(t, "names");
  const policy = await reader.page.locator("meta[http-equiv]").getAttribute("content");
  assert.match(String(policy), /^default-src 'none'(; [a-z-]+ '(none|sha256-[^']+)')+$/);
  assert.match((await reader.texts("footer pre"))[0], /d3-zoom[^]*Copyright/);
});

test("a node with no value has a colour of its own", async (t) => {
  const reader = await Reader.open(t, "names");
  await reader.press("patchy");
  await reader.press("Mean");
  const { discs, words } = await reader.figure();
  assert.ok(words.includes("missing"));
  for (const disc of discs)
    assert.equal((await reader.hover(disc))[2] === "Mean: missing", disc.fill === "#ffffff");
});

test("a column that was left out is named, and its cells are not in the file", async (t) => {
  const reader = await Reader.open(t, "names");
  assert.match(await reader.text("#left-out table"), /identifier\s+secret/);
  assert.doesNotMatch(read("names/report.html"), /confidential/);
});

test("a sample that one file lacks is counted as left out, and the file is named without its folder", async (t) => {
  writeTable("lens.tsv", [["id", "x"], ...ids.slice(2).map((id, i) => [id, i])]);
  tmap("network --table table.tsv --lens names/../lens.tsv --eps 1 --out fewer");
  const reader = await Reader.open(t, "fewer");
  assert.match(await reader.text("#counts"), /^120 samples read, 118 used · 118 \(100%\) .* 2 left out$/);
  assert.match(await reader.text("#left-out table"), /2\s+sample\s+not in lens.tsv/);
});

test("without sample data, nodes can still be coloured, compared and saved", async (t) => {
  tmap(`${run} --resolution 12 --no-sample-data --out private`);
  assert.doesNotMatch(read("private/report.html"), /person-/);
  const reader = await Reader.open(t, "private");
  assert.match(await reader.text("#limits"), /without per-sample data/);
  await reader.press("体重");
  await reader.press("Select the enriched nodes");
  assert.equal(await reader.page.locator("#selection .differences").count(), 2);
  const scores = table("private/scores.tsv");
  const saved = tsvParse(String(await reader.save("Save as TSV")));
  assert.ok(saved.length > 0);
  for (const row of saved)
    assert.ok(Math.abs(Number(row["SAFE 体重"]) - Number(scores[Number(row.node)]["体重"])) < 2e-6);
  await reader.press("Samples");
  assert.equal((await reader.figure()).words[0], "No samples in this page");
});

test("with one node and nothing enriched, each view says why it is empty", async (t) => {
  tmap(`${run} --resolution 1 --out one`);
  const reader = await Reader.open(t, "one");
  assert.match(await reader.text("#notes"), /single node[^]*No variable is enriched/);
  const seen = [];
  for (const view of views) {
    await reader.press(view);
    const { discs, words } = await reader.figure();
    seen.push(discs.length || words[0]);
  }
  assert.deepEqual(seen, [1, "No strata", 120, "No ordination", "No co-enriched pairs"]);
});

test("a network alone, on a lens of one axis, has its nodes and samples", async (t) => {
  tmap("network --table table.tsv --components 1 --out alone");
  const reader = await Reader.open(t, "alone");
  assert.deepEqual(await reader.texts("#views button"), ["Network", "Samples"]);
  await reader.press("Lens");
  assert.equal((await reader.figure()).discs.length, table("alone/nodes.tsv").length);
  await reader.search("person-77");
  await reader.page.keyboard.press("Enter");
  assert.equal(await reader.text("#sample h2"), "person-77");
});

test("more variables on a saved network get a report too", async (t) => {
  tmap("enrich --network names --metadata metadata.tsv --permutations 999 --out more");
  const reader = await Reader.open(t, "more");
  assert.equal((await reader.ranking()).length, table("more/summary.tsv").length);
  await reader.press("Strata");
  assert.equal((await reader.figure()).words[0], "Strata by metadata");
});

test("dragging 20,000 nodes moves their picture, and draws them only at the end", async (t) => {
  const grid = range(10000).map((i) => [`s${i}`, 1 + (i % 100), 1 + Math.floor(i / 100)]);
  writeTable("grid.tsv", [["id", "x", "y"], ...grid]);
  tmap(
    "run --table grid.tsv --lens grid.tsv --normalize none --resolution 145 --overlap 0.5 " +
      "--eps 9 --min-samples 1 --permutations 99 --out huge",
  );
  const nodes = table("huge/nodes.tsv").length;
  assert.ok(nodes >= 20000);
  const reader = await Reader.open(t, "huge");
  assert.equal((await reader.figure()).discs.length, nodes);
  const picture = () =>
    reader.page
      .locator("#stage [role=img]")
      .evaluate((/** @type {HTMLCanvasElement} */ canvas) => canvas.toDataURL());
  const before = await picture();
  await reader.drag(
    [
      [700, 400],
      [720, 400],
      [740, 400],
    ],
    async () => assert.ok((await picture()) === before),
  );
  assert.ok((await picture()) !== before);
});
