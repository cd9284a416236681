import js from "@eslint/js";
import globals from "globals";

// Each of these would let a corpus's text become mark-up.
const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML", "srcdoc", "write"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-restricted-properties": ["error", ...MARKUP.map((property) => ({ property }))],
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
    },
  },
];
