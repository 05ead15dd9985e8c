// Holds the direction of imports, those of types too. docs/architecture.md says what each folder is for.

/** From the top down. A folder may import only those that come after it, so there can be no circle. */
const ORDER = {
  lib: "entry views connectors features core platform runner protocol rules i18n base",
  "lib/entry": "cli server demo",
  "lib/views": "metrics wall triage timeline jobs figures decision audit",
  "lib/features":
    "summary health shifts watcher jobs figures plans decisions alerts handoffs outbox channels drills backup retention",
  "lib/core": "orders leases records probes definitions periods sources notepad jobs calendars",
  "lib/platform": "http cluster access audit outgoing database",
  "lib/runner":
    "client drills runs tidy decide setup hermes wrap probes invocations stages items reporting ai shell streams state config server system",
  "lib/rules": "plans decision schedule shell",
  components:
    "audit plans decision imports triage jobs figures handoffs timeline sources settings wall health periods shell ui",
};

const forbid = (name, comment, from, to) => ({ name, comment, severity: "error", from, to });

function keepOrder(parent, order) {
  const folders = order.split(" ");
  const oneOf = (names) => `^${parent}/(${names.join("|")})/`;
  return [
    ...folders
      .slice(1)
      .map((folder, at) =>
        forbid(
          "points-up",
          `In ${parent}, imports point this way only: ${folders.join(" > ")}.`,
          { path: oneOf([folder]) },
          { path: oneOf(folders.slice(0, at + 1)) },
        ),
      ),
    forbid(
      "has-no-place",
      `Put it in a folder of ${parent} that ORDER lists.`,
      {},
      { path: `^${parent}/`, pathNot: oneOf(folders) },
    ),
  ];
}

export default {
  forbidden: [
    ...Object.entries(ORDER).flatMap(([parent, order]) => keepOrder(parent, order)),
    {
      ...forbid(
        "circle",
        "These folders import each other. Merge them, or move what they share.",
        {},
        { circular: true },
      ),
      scope: "folder",
    },
    forbid(
      "points-up",
      "What pages and the server share belongs in lib.",
      { path: "^lib/" },
      { path: "^(app|components)/" },
    ),
    forbid(
      "points-up",
      "A page imports components, and never the reverse.",
      { path: "^components/" },
      { path: "^app/" },
    ),
    forbid(
      "reads-by-itself",
      "A component gets its data from a page.",
      { path: "^components/" },
      { path: "^lib/(entry|platform|runner)/" },
    ),
    forbid(
      "runs-on-the-host",
      "Only the entry starts the runner. What the server shares with it belongs in lib/protocol.",
      { pathNot: "^lib/(entry|runner)/" },
      { path: "^lib/runner/" },
    ),
    forbid(
      "knows-the-database",
      "Only lib/platform/database knows which database is in use, and only the entry opens it.",
      { pathNot: "^lib/(entry|platform/database)/" },
      { path: "^lib/platform/database/(open\\.ts|generated/)" },
    ),
    forbid(
      "not-pure",
      "The rules use neither files, processes nor the network.",
      { path: "^lib/rules/(decision|schedule)/" },
      { dependencyTypes: ["core"] },
    ),
  ],
  options: {
    exclude: "node_modules|\\.test\\.ts$|/testing/",
    doNotFollow: "/generated/",
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    skipAnalysisNotInRules: true,
  },
};
