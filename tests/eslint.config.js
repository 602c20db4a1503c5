import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", ".tools/", "**/out/"] },
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2022, globals: globals.browser },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  // A test runs in Node.js, and hands functions to the browser.
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
