import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import globals from "globals";
import tseslint from "typescript-eslint";

const TESTS = ["**/*.test.ts", "e2e/**", "lib/**/testing/**"];

const SENTENCE = ":matches(Literal[value=/ .*[.]$/], TemplateLiteral)";
const ZOD_CHECK = "CallExpression[callee.property.name=/^(refine|regex|min|max|length|email|url|addIssue)$/]";
const ZOD_CALL = `:matches(${ZOD_CHECK}, CallExpression[callee.object.name=z], CallExpression[callee.object.object.name=z])`;
const PLAIN_ZOD_MESSAGES = [
  `${ZOD_CHECK} > ${SENTENCE}`,
  `${ZOD_CALL} > ObjectExpression > Property[key.name=/^(error|message)$/] > ${SENTENCE}`,
];

export default tseslint.config(
  { ignores: [".next", "dist", "data", "lib/platform/database/generated", "next-env.d.ts", "test-results"] },
  js.configs.recommended,
  tseslint.configs.strict,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["{app,components}/**"], ...reactHooks.configs.flat.recommended },
  {
    files: ["{app,bench,components,lib,scripts}/**/*.{ts,tsx}"],
    ignores: TESTS,
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-floating-promises": "error",
    },
  },
  {
    files: TESTS,
    rules: { "@typescript-eslint/no-explicit-any": "off", "@typescript-eslint/no-non-null-assertion": "off" },
  },
  {
    files: ["{components,lib}/**"],
    ignores: [...TESTS, "lib/i18n/**"],
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: [{ regex: "^\\.\\./", message: "Import from another folder through the @/ alias." }] },
      ],
    },
  },
  {
    files: ["lib/{base,connectors,core,features,platform,protocol,rules,views}/**", "lib/entry/server/routes/**"],
    // These two read the environment, so only the server's log shows their errors.
    ignores: [...TESTS, "lib/features/alerts/delays.ts", "lib/features/retention/retention.ts"],
    rules: {
      "no-restricted-syntax": [
        "error",
        ...PLAIN_ZOD_MESSAGES.map((selector) => ({
          selector,
          message: "A page cannot translate plain text. Use saying(statement) or issueOf(statement).",
        })),
      ],
    },
  },
  { files: ["bin/**"], rules: { "@typescript-eslint/no-require-imports": "off" } },
);
