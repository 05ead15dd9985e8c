import { expect, test } from "vitest";
import { moveAdvice } from "./host-findings";

const SILENT = { status: "running", lastSeenAt: "2026-10-02T09:05:00Z" };
const up = (bootedAt) => ({ result: "found", bootedAt });

test.each([
  ["the host was off", "mayHelp", [], { result: "absent" }],
  ["the host was up, and nothing started", "willNot", [], up("2026-10-01T00:00:00Z")],
  ["nobody has looked", "unknown", [], undefined],
  ["the look could not tell", "unknown", [], { result: "cannot_tell" }],
  ["the run reported its own failure", "willNot", [{ status: "failed" }], undefined],
  ["a run does not know how it ended", "unknown", [{ status: "unknown" }], undefined],
  ["the start was refused", "willNot", [{ status: "refused" }], undefined],
  ["a run fell silent on a host that stayed up", "willNot", [SILENT], up("2026-10-01T00:00:00Z")],
  ["a run fell silent, and the host has booted since", "unknown", [SILENT], up("2026-10-02T10:00:00Z")],
])("%s: %s", (_, advice, runs, look) => {
  const reports = look ? [{ findings: [{ probe: "host_up", ...look }] }] : [];
  expect(moveAdvice({ runs, probes: { reports } })).toBe(advice);
});
