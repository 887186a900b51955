// Runs the command, and opens its report in a headless Chromium that has no network.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { tsvFormatRows, tsvParse } from "d3-dsv";
import { chromium } from "playwright-core";

const command = resolve(process.env.TMAP ?? "build/tmap");
const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
const { path: scratch, remove: removeScratch } = mkdtempDisposableSync(join(tmpdir(), "tmap-browser-"));

after(async () => {
  await browser.close();
  removeScratch();
});

/** @param {string} line Arguments, between spaces. */
export const tmap = (line) => execFileSync(command, line.split(" "), { cwd: scratch, stdio: "pipe" });

/** @param {string} name */
export const read = (name) => readFileSync(join(scratch, name), "utf8");

/** @param {string} name */
export const table = (name) => tsvParse(read(name));

/** @param {string} name @param {(string | number)[][]} rows */
export const writeTable = (name, rows) =>
  writeFileSync(join(scratch, name), tsvFormatRows(rows.map((row) => row.map(String))));

/**
 * Whether `shown` is `exact`, rounded to the digits that it has.
 * @param {string} shown
 * @param {string | number} exact
 */
export function assertShows(shown, exact) {
  const [digits, exponent = 0] = shown.replaceAll(",", "").split("e");
  const step = 10 ** (Number(exponent) - (digits.split(".")[1]?.length ?? 0));
  const gap = Math.abs(Number(shown.replaceAll(",", "")) - Number(exact));
  assert.ok(
    gap <= 0.501 * step && gap <= 0.051 * Math.max(Math.abs(Number(exact)), 1),
    `the page shows ${shown} for ${exact}`,
  );
}

/** A report, as its reader works it. */
export class Reader {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * The test fails if the page logs anything, throws, or asks for anything.
   * @param {import("node:test").TestContext} test
   * @param {string} folder
   */
  static async open(test, folder, viewport = { width: 1440, height: 860 }) {
    const page = await browser.newPage({ viewport, offline: true });
    const address = pathToFileURL(resolve(scratch, folder, "report.html")).href;
    /** @type {string[]} */
    const complaints = [];
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(String(error.stack)));
    page.on("request", (request) => request.url() === address || complaints.push(request.url()));
    test.after(async () => {
      await page.close();
      assert.deepEqual(complaints, []);
    });
    await page.goto(address);
    const reader = new Reader(page);
    await reader.drawn();
    return reader;
  }

  drawn() {
    return this.page.locator("#stage[aria-busy=false]").waitFor();
  }

  /** @param {string} name */
  async press(name, within = "body") {
    await this.page.locator(within).getByRole("button", { name, exact: true }).first().click();
    await this.drawn();
  }

  /** @param {string} selector */
  text(selector) {
    return this.page.locator(selector).innerText();
  }

  /** @param {string} selector */
  texts(selector) {
    return this.page.locator(selector).allTextContents();
  }

  /** The cells of the ranking's rows. */
  ranking() {
    return this.page
      .locator("#ranking tbody tr")
      .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));
  }

  /** @param {string} query */
  search(query) {
    return this.page.getByRole("searchbox").fill(query);
  }

  /**
   * The file that a button saves.
   * @param {string} name
   */
  async save(name) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return readFileSync(await file.path());
  }

  /** The view, as its SVG has it. Discs are in the window's coordinates. */
  async figure() {
    return this.page.evaluate(
      (svg) => {
        const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
        if (parsed.querySelector("parsererror")) throw new Error("the SVG is not well formed");
        const { left = 0, top = 0 } = document.getElementById("stage")?.getBoundingClientRect() ?? {};
        const circles = [...parsed.querySelectorAll("g circle")].map((circle) => ({
          x: left + Number(circle.getAttribute("cx")),
          y: top + Number(circle.getAttribute("cy")),
          fill: String(circle.getAttribute("fill")),
        }));
        return {
          discs: circles.filter(({ fill }) => fill !== "none"),
          rings: circles.filter(({ fill }) => fill === "none"),
          words: [...parsed.querySelectorAll("text")].map((text) => text.textContent),
        };
      },
      String(await this.save("SVG")),
    );
  }

  /**
   * The lines of the tooltip there.
   * @param {{x: number, y: number}} point
   */
  async hover({ x, y }) {
    await this.page.mouse.move(x, y);
    return this.texts("[role=tooltip]:visible div");
  }

  /**
   * Presses, moves through `points`, and does `meanwhile` before letting go.
   * @param {number[][]} points
   */
  async drag(points, meanwhile = async () => {}) {
    const { mouse } = this.page;
    await mouse.move(points[0][0], points[0][1]);
    await mouse.down();
    for (const [x, y] of points.slice(1)) await mouse.move(x, y);
    await this.drawn();
    await meanwhile();
    await mouse.up();
    await this.drawn();
  }
}
