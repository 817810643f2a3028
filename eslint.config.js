import js from "@eslint/js";
import globals from "globals";

const HANDLERS = {
  selector: "AssignmentExpression[left.property.name=/^on/] > ArrowFunctionExpression > LogicalExpression.body",
  message: "An assigned handler that returns false cancels its event. Use addEventListener.",
};
const PRIVATE = {
  selector: ":matches(Identifier[name=/^(_.|[cdlpr]2[cdlpr]$)/], Literal[value=/^_[_a-z]/])",
  message: "Plotly's private fields belong in present/web/internals.js.",
};

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, Plotly: "readonly" } },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-syntax": ["error", HANDLERS, PRIVATE],
      // Users' text must never be parsed as HTML.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  { files: ["chunkviz/present/web/internals.js", "tests/**"], rules: { "no-restricted-syntax": ["error", HANDLERS] } },
];
