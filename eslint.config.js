import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-shadow": "error",
      "prefer-const": "error",
      // Names come from people's files, so nothing may be parsed as HTML.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "html"].map((property) => ({ property })),
      ],
    },
  },
  { files: ["**/embed.js", "tests/**"], languageOptions: { globals: globals.node } },
];
