import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    // The oldest browsers that the app names know no later syntax.
    languageOptions: { ecmaVersion: 2020, globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-control-regex": "off",
      "no-misleading-character-class": "off",
      "prefer-const": "error",
    },
  },
  { files: ["service-worker.js"], languageOptions: { globals: globals.serviceworker } },
  // A weight is printed with all its digits.
  { files: ["**/program.js", "page.mjs"], rules: { "no-loss-of-precision": "off" } },
  // The page has parts of the JavaScript module that it does not call.
  { files: ["page.mjs"], rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^(describe|questions)$" }] } },
];
