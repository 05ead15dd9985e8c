import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import globals from "globals";
import tseslint from "typescript-eslint";

const TESTS = ["**/*.test.ts", "e2e/**", "lib/**/testing/**"];
const VERBS = [
  "access",
  "alerts",
  "audit",
  "backup",
  "calendars",
  "channels",
  "cluster",
  "drills",
  "handoffs",
  "health",
  "imports",
  "jobs",
  "leases",
  "notepad",
  "outbox",
  "periods",
  "probes",
  "records",
  "resumes",
  "retention",
  "shifts",
  "sources",
  "wall",
  "watcher",
];

/** Keeps imports pointing one way. Types may come from anywhere: they leave nothing behind at run time. */
function mayNotImport(files, regex, message) {
  const patterns = [
    { regex, message, allowTypeImports: true },
    { regex: "^\\.\\./", message: "Import from another folder through the @/ alias." },
  ];
  return { files, ignores: TESTS, rules: { "@typescript-eslint/no-restricted-imports": ["error", { patterns }] } };
}

export default tseslint.config(
  { ignores: [".next", "dist", "data", "lib/db/generated", "next-env.d.ts", "test-results"] },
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
  { files: ["bin/**"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  mayNotImport(
    ["lib/*.ts", "lib/{cli,client,demo,outgoing,server}/**"],
    "^@/(app|components)/",
    "What pages and the server share belongs in lib.",
  ),
  mayNotImport(["lib/decision/**"], "^[^.]", "The decision is pure: it imports only itself."),
  mayNotImport(["lib/schedule/**"], "^(node:|@/(?!lib/(errors|schedule)))", "Schedules are pure."),
  mayNotImport(
    ["lib/db/**"],
    `^@/(app|components|lib/(${VERBS.join("|")}|server|cli))/`,
    "The database layer knows no verb.",
  ),
  mayNotImport(
    VERBS.map((folder) => `lib/${folder}/**`),
    "^@/(app|components|lib/(server|cli|runner|db/(open|generated)))",
    "A verb knows neither its callers nor which database it runs on.",
  ),
  mayNotImport(
    ["lib/runner/**"],
    `^@/(app|components|lib/(db|server|${VERBS.join("|")})/(?!definition|views|hermes/views|record-schema|mask-secrets|success))`,
    "The runner speaks HTTP and imports no server code.",
  ),
  mayNotImport(["components/**"], "^@/(app|lib/(db|server|cli|runner))/", "Components get their data from a page."),
);
