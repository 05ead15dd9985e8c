import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import globals from "globals";
import tseslint from "typescript-eslint";

const TESTS = ["**/*.test.ts", "e2e/**", "lib/**/testing/**"];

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
  { files: ["bin/**"], rules: { "@typescript-eslint/no-require-imports": "off" } },
);
