import { expect, test } from "vitest";
import { summarizeParts } from "./overall";

const channel = (name, status) => ({ kind: "channel", name, status, at: null, cause: null });

test("having no alert channel is told apart from an untested channel and from a job that none covers", () => {
  const isMissing = (...parts) => summarizeParts(parts)[0].missing;
  expect(isMissing(channel(null, "unknown"))).toBe(true);
  expect(isMissing(channel("Ops", "unknown"))).toBeUndefined();
  expect(isMissing(channel("Ops", "ok"), channel(null, "error"))).toBeUndefined();
});
