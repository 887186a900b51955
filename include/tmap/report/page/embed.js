// Bundles the page into ../page.hpp, so that C++ users need no Node.js. With --check, only compares.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

const here = import.meta.dirname;
const header = join(here, "../page.hpp");

/** @param {string} entry */
function bundle(entry) {
  const { outputFiles, metafile } = buildSync({
    absWorkingDir: here,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    lineLimit: 500,
    format: "esm",
    target: ["chrome104", "firefox104", "safari16"],
    metafile: true,
    write: false,
  });
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.entries(output.inputs));
  const used = inputs.filter(([, input]) => input.bytesInOutput > 0).map(([path]) => path);
  return { text: outputFiles[0].text, used };
}

/**
 * The licence of each package that has code among `paths`.
 * @param {string[]} paths
 */
function licences(paths) {
  const folders = new Set(paths.flatMap((path) => /^.*node_modules\/[^/]+/.exec(path) ?? []));
  /** @type {Map<string, string[]>} */
  const holders = new Map([[readFileSync(join(here, "../../../../LICENSE"), "utf8"), ["tmap"]]]);
  for (const folder of [...folders].sort()) {
    const text = readFileSync(join(here, folder, "LICENSE"), "utf8");
    holders.set(text, [...(holders.get(text) ?? []), folder.replace(/.*\//, "")]);
  }
  const all = [...holders].map(([text, names]) => `== ${names.join(", ")} ==\n\n${text.trim()}`);
  return all.join("\n\n").replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

/** All of the page that comes before its data. */
function page() {
  const script = bundle("main.js");
  const style = bundle("style.css").text;
  /** @param {string} text */
  const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const policy =
    `default-src 'none'; base-uri 'none'; form-action 'none'; ` +
    `script-src ${hash(script.text)}; style-src ${hash(style)}`;
  /** @type {Record<string, string>} */
  const parts = {
    policy: `<meta http-equiv="Content-Security-Policy" content="${policy}" />`,
    style: `<style>${style}</style>`,
    licences: `<pre>${licences(script.used)}</pre>`,
    script: `<script type="module">${script.text}</script>`,
  };
  const template = readFileSync(join(here, "index.html"), "utf8").replace(/^ +/gm, "");
  return template.slice(0, template.indexOf("</body>")).replace(/<!-- (\w+) -->/g, (_, name) => parts[name]);
}

/** @param {string} text */
function asHeader(text) {
  if (/[^\t\n -~]/.test(text)) throw new Error("the page must be ASCII, to mean the same to every compiler");
  const literals = (text.match(/[^]{1,15000}(?:\n|$)/g) ?? []).map((part) => `R"page(${part})page"`);
  return `// Written by 'npm run embed' from the sources in the folder 'page'. Edit those, not this.
#pragma once

#include <array>
#include <string_view>

namespace tmap::inline v0::detail {

/// The report up to its data, in parts, because MSVC limits the length of a literal.
// clang-format off
inline constexpr std::array<std::string_view, ${literals.length}> page_parts{
${literals.join(",\n")}};
// clang-format on

}  // namespace tmap::inline v0::detail
`;
}

if (import.meta.main) {
  const fresh = asHeader(page());
  if (!process.argv.includes("--check")) writeFileSync(header, fresh);
  else if (fresh !== readFileSync(header, "utf8")) throw new Error(`${header} is stale: run 'npm run embed'`);
}
