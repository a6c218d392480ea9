import js from "@eslint/js";
import globals from "globals";

const MARKUP = "Build nodes with el(), so that what people type stays text.";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-console": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        { property: "innerHTML", message: MARKUP },
        { property: "outerHTML", message: MARKUP },
        { property: "insertAdjacentHTML", message: MARKUP },
      ],
    },
  },
  {
    ignores: ["**/api.js"],
    rules: { "no-restricted-globals": ["error", "fetch", "XMLHttpRequest"] },
  },
];
