// On a simulated cohort, what the page shows and saves is what the result files say.

import assert from "node:assert/strict";
import { test } from "node:test";
import { mean, median } from "d3-array";
import { rgb } from "d3-color";
import { tsvParse } from "d3-dsv";
import { assertShows, read, Reader, table, tmap } from "./support.js";

tmap("simulate --samples 400 --features 40 --out in");
tmap(
  "run --table in/table.tsv --metadata in/metadata.tsv --permutations 2000 --resolution 12 " +
    "--coenrichment-percentile 100 --out out",
);

const record = JSON.parse(read("out/run.json"));
const summary = table("out/summary.tsv");
const members = table("out/members.tsv");
const metadata = new Map(table("in/metadata.tsv").map((row) => [row["sample-id"], row]));
const leader = summary.filter(({ source }) => source === "metadata")[0];

/** @param {string[]} nodes */
const samplesIn = (nodes) => [
  ...new Set(members.filter(({ node }) => nodes.includes(node)).map(({ sample }) => sample)),
];

/** @param {Iterable<string>} samples */
const meanAge = (samples) => mean(samples, (sample) => Number(metadata.get(sample)?.age || NaN)) ?? NaN;

/** @param {string[]} tooltip */
const nodeOf = (tooltip) => tooltip[0].replace("Node ", "");

/** @param {string} line */
const figureIn = (line) => /: ([^,]+)/.exec(line)?.[1] ?? "";

test("the first screen has the run's counts, its leading factor and its methods", async (t) => {
  const reader = await Reader.open(t, "out");
  const { samples, covered_samples: covered, nodes } = record.counts;
  assert.match(
    await reader.text("#counts"),
    new RegExp(`^${samples} samples read · ${covered} .* ${nodes} nodes · ${samples - covered} left`),
  );
  const enriched = summary.filter((row) => row.source === "table" && row["number of enriched nodes"] !== "0");
  assert.ok((await reader.texts("#findings span")).includes(`${enriched.length} of 40 features enriched`));
  assert.equal(await reader.text("#variable h2"), leader.name);
  const methods = await reader.text("#methods p");
  for (const part of [
    "Bray–Curtis",
    "resolution = 12",
    `eps = ${Number(record.eps.toPrecision(4))}`,
    "2,000 permutations",
  ])
    assert.ok(methods.includes(part), `no '${part}' in: ${methods}`);
  assert.doesNotMatch(methods, /undefined|NaN|false/);
});

test("the methods follow other choices", async (t) => {
  tmap(
    "run --table in/table.tsv --metadata in/metadata.tsv --permutations 200 --normalize hellinger " +
      "--filter umap --metric jaccard --clusterer hdbscan --strata diet --adjust age --seed 7 --out other",
  );
  const methods = await (await Reader.open(t, "other")).text("#methods p");
  for (const part of [
    /Hellinger-transformed/,
    /UMAP \(neighbours = \d+.*\) of Jaccard distances/,
    /HDBSCAN \(min samples/,
    /within strata \(diet\) and were adjusted for confounders \(age\)/,
    /seed was 7/,
  ])
    assert.match(methods, part);
  assert.doesNotMatch(methods, /undefined|NaN|false|Eps/);
});

test("the ranking is the summary in both directions, and can be sorted and searched", async (t) => {
  const reader = await Reader.open(t, "out");
  await reader.press("All");
  for (const [button, file] of [
    ["Declined", "summary_declined.tsv"],
    ["Enriched", "summary.tsv"],
  ]) {
    await reader.press(button);
    const [shown, rows] = [await reader.ranking(), table(`out/${file}`)];
    assert.deepEqual(
      shown.map(([name]) => name),
      rows.map(({ name }) => name),
    );
    shown.forEach(([, score, nodes, q], i) => {
      assertShows(score, rows[i]["SAFE enriched score"]);
      assert.equal(nodes, rows[i]["number of enriched nodes"]);
      assertShows(q, rows[i]["association q"]);
    });
  }
  await reader.page.locator("th button", { hasText: "Variable" }).click();
  const names = (await reader.ranking()).map(([name]) => name.toLowerCase());
  assert.deepEqual(names, [...names].sort());
  await reader.search("HAS_P");
  await reader.page.keyboard.press("Enter");
  assert.deepEqual(
    (await reader.ranking()).map(([name]) => name),
    ["has_pet"],
  );
  assert.equal(await reader.text("#variable h2"), "has_pet");
});

test("each node has the colour, scores and mean that the files give it", async (t) => {
  const reader = await Reader.open(t, "out");
  await reader.press("age");
  const [high, low] = [table("out/scores.tsv"), table("out/scores_declined.tsv")];
  const least = Math.log(0.05) / Math.log(1 / 2001);
  const { discs } = await reader.figure();
  assert.equal(discs.length, record.counts.nodes);
  const hues = new Set();
  for (const disc of discs) {
    const lines = await reader.hover(disc);
    const node = nodeOf(lines);
    const [up, down] = [high, low].map((scores) => Number(scores[Number(node)].age));
    assert.equal(parseInt(lines[1]), samplesIn([node]).length);
    [meanAge(samplesIn([node])), up, down].forEach((exact, i) => assertShows(figureIn(lines[2 + i]), exact));
    const { r, b } = rgb(disc.fill);
    const hue = Math.abs(r - b) < 12 ? "grey" : r > b ? "red" : "blue";
    assert.equal(hue, up >= least ? "red" : down >= least ? "blue" : "grey");
    hues.add(hue);
  }
  assert.equal(hues.size, 3);

  await reader.press("Mean");
  const byMean = (await reader.figure()).discs; // The highest is drawn last.
  const means = high.map(({ node }) => meanAge(samplesIn([node])));
  assertShows(figureIn((await reader.hover(byMean[byMean.length - 1]))[2]), Math.max(...means));
  assert.ok(rgb(byMean[0].fill).g < 20 && rgb(byMean[byMean.length - 1].fill).g > 200);
});

test("strata, the ordination and co-enrichment follow their files and the chosen variable", async (t) => {
  const reader = await Reader.open(t, "out");
  await reader.press("Strata");
  const strata = table("out/strata.tsv");
  const colours = new Map();
  for (const disc of (await reader.figure()).discs.filter((_, i) => i % 4 === 0)) {
    const lines = await reader.hover(disc);
    const { variable } = strata[Number(nodeOf(lines))];
    assert.equal(lines[2], variable ? `Stratum: ${variable}` : "In no stratum");
    assert.equal(disc.fill, colours.get(variable) ?? disc.fill);
    colours.set(variable, disc.fill);
  }
  assert.ok(new Set(colours.values()).size > 2);

  await reader.press("Ordination");
  const ordination = table("out/ordination.tsv").sort((a, b) => Number(b.PC1) - Number(a.PC1));
  const { discs, rings } = await reader.figure();
  assert.equal(discs.length, ordination.length);
  assert.equal((await reader.hover(rings[0]))[0], leader.name);
  const [rightmost] = discs.sort((a, b) => b.x - a.x);
  await reader.page.mouse.click(rightmost.x, rightmost.y);
  const { name } = ordination[0];
  assert.equal(await reader.text("#ranking [aria-current=true] .name"), name);

  await reader.press("Co-enrichment");
  assert.equal((await reader.hover((await reader.figure()).rings[0]))[0], name);
  const pairs = table("out/coenrichment.tsv")
    .filter(({ source, target }) => source === name || target === name)
    .slice(0, 8);
  assert.deepEqual(
    await reader.texts("#variable li .name"),
    pairs.map(({ source, target }) => (source === name ? target : source)),
  );
  (await reader.texts("#variable li > span")).forEach((weight, i) => assertShows(weight, pairs[i].weight));
  await reader.press("All pairs");
  const paired = new Set(table("out/coenrichment.tsv").flatMap(({ source, target }) => [source, target]));
  const whole = (await reader.figure()).discs;
  assert.equal(whole.length, paired.size);
  assert.equal(new Set(whole.map(({ fill }) => fill)).size, 2);
  await reader.press("Samples");
  const samples = await reader.figure();
  assert.equal(samples.discs.length, 400);
  assert.equal(samples.words[0], name);
});

test("a click or a lasso selects nodes, whose members and differences can be saved", async (t) => {
  const reader = await Reader.open(t, "out");
  const { discs } = await reader.figure();
  const node = nodeOf(await reader.hover(discs[0]));
  await reader.page.mouse.click(discs[0].x, discs[0].y);
  assert.deepEqual(await reader.texts("#selection .chip"), samplesIn([node]).slice(0, 30));
  await reader.press("Clear");
  assert.equal(await reader.page.locator("#selection").isVisible(), false);

  const edge = Math.round(median(discs, ({ x }) => x) ?? 0);
  const lassoed = [];
  for (const disc of discs.filter(({ x }) => x < edge)) lassoed.push(nodeOf(await reader.hover(disc)));
  await reader.press("Lasso");
  await reader.drag([
    [edge, 130],
    [365, 130],
    [365, 730],
    [edge, 730],
  ]);
  const samples = samplesIn(lassoed);
  assert.equal(await reader.text("#selection h2"), `${samples.length} samples in ${lassoed.length} nodes`);

  const saved = tsvParse(String(await reader.save("Save as TSV")));
  assert.deepEqual(saved.map(({ sample }) => sample).sort(), [...samples].sort());
  for (const row of saved) assert.equal(Number(row.age), Number(metadata.get(row.sample)?.age));

  const age = tsvParse(String(await reader.save("Differences"))).find(({ name }) => name === "age");
  const rest = [...metadata.keys()].filter((sample) => !samples.includes(sample));
  assertShows(age?.["mean in selection"] ?? "", meanAge(samples));
  assertShows(age?.["mean in rest"] ?? "", meanAge(rest));
  const variance =
    mean(metadata.keys(), (sample) => (meanAge([sample]) - meanAge(metadata.keys())) ** 2) ?? NaN;
  assertShows(
    age?.["standardised difference"] ?? "",
    (meanAge(samples) - meanAge(rest)) / Math.sqrt(variance),
  );
});

test("selecting a variable's enriched nodes finds the summary's samples", async (t) => {
  const reader = await Reader.open(t, "out");
  await reader.press("Select the enriched nodes");
  assert.equal(
    await reader.text("#selection h2"),
    `${leader["number of enriched samples"]} samples in ${leader["number of enriched nodes"]} nodes`,
  );
});

test("a search finds a sample, its nodes and its metadata", async (t) => {
  const reader = await Reader.open(t, "out");
  const { sample } = members[members.length >> 1];
  await reader.search(sample);
  await reader.press(sample, "#finder");
  const nodes = members.filter((row) => row.sample === sample).map(({ node }) => node);
  assert.ok((await reader.text("#sample .note")).endsWith(`: ${nodes.join(", ")}.`));
  assert.equal((await reader.figure()).rings.length, nodes.length);
  const [terms, values] = [await reader.texts("#sample dt"), await reader.texts("#sample dd")];
  assert.equal(Number(values[terms.indexOf("age")]), meanAge([sample]));
});

test("the network can be put on the lens, zoomed, panned and saved as PNG", async (t) => {
  const reader = await Reader.open(t, "out");
  await reader.press("Lens");
  const before = await reader.figure();
  const [highest] = table("out/nodes.tsv").sort((a, b) => Number(b.PC2) - Number(a.PC2));
  const [topmost] = before.discs.sort((a, b) => a.y - b.y);
  assert.equal(nodeOf(await reader.hover(topmost)), highest.node);
  assert.ok(before.words.includes(`PC1 (${(100 * record.explained_variance[0]).toFixed(1)}%)`));

  await reader.drag([
    [700, 400],
    [720, 430],
  ]);
  assert.equal(nodeOf(await reader.hover({ x: topmost.x + 20, y: topmost.y + 30 })), highest.node);
  for (let i = 0; i < 3; ++i) await reader.press("Zoom in");
  assert.ok((await reader.figure()).discs.length < before.discs.length);
  await reader.press("Fit");
  assert.equal(nodeOf(await reader.hover(topmost)), highest.node);

  const png = await reader.save("PNG");
  assert.equal(String(png.subarray(1, 4)), "PNG");
  assert.equal(
    png.readUInt32BE(16),
    4 * (await reader.page.locator("#stage").evaluate((stage) => stage.clientWidth)),
  );
});

test("on a phone, a tablet or a small laptop, the network is on the first screen, with no sideways scrolling", async (t) => {
  for (const [width, height] of [
    [360, 740],
    [820, 1000],
    [1100, 680],
  ]) {
    const reader = await Reader.open(t, "out", { width, height });
    assert.ok((await reader.page.locator("#stage").evaluate((stage) => stage.clientWidth)) > 0.45 * width);
    const { discs } = await reader.figure();
    assert.equal(discs.filter(({ x, y }) => x < width && y < height).length, record.counts.nodes);
    await reader.press("Select the enriched nodes");
    assert.equal(await reader.page.evaluate(() => document.documentElement.scrollWidth), width);
  }
});
