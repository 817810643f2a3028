import js from "@eslint/js";
import stylistic from "@stylistic/eslint-plugin";
import globals from "globals";

export default [
  js.configs.recommended,
  stylistic.configs.customize({ quotes: "double", semi: true, arrowParens: true, braceStyle: "1tbs", quoteProps: "as-needed" }),
  {
    languageOptions: { globals: { ...globals.browser, Plotly: "readonly" } },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "@stylistic/max-statements-per-line": "off",
      "no-restricted-syntax": ["error", {
        selector: "AssignmentExpression[left.property.name=/^on/] > ArrowFunctionExpression > LogicalExpression.body",
        message: "An assigned handler that returns false cancels its event. Use addEventListener.",
      }],
      // Users' text must never be parsed as HTML.
      "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }))],
    },
  },
];
