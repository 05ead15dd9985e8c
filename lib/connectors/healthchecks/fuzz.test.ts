import fc from "fast-check";
import { expect, test } from "vitest";
import { damaged, fuzz } from "@/lib/base/testing/fuzz";
import { recordSchema } from "@/lib/protocol/record-schema";
import { SLUG, STATUS_BY_ANSWER, UUID, readPing } from "./read-ping";

const ID = "5b1f0c1e-7a52-4c0e-9d3a-0e6f6a1b2c3d";
const KEY = "k3Jd8sLq0PzXw4Vb7Nm1Aa";

test("a ping's path gets a refusal of Healthchecks', or gives an address and values that a record takes", () => {
  const paths = damaged([ID, `${ID}/start`, `${ID}/255`, `${KEY}/backup`, `${KEY}/backup/fail`], ["/", "/log", "A"]);
  const query = fc.record(
    { rid: damaged([ID]), stage: damaged(["save"]), period: damaged(["2026-10-02"]) },
    { requiredKeys: [] },
  );
  fuzz(
    fc.tuple(paths, query, damaged(["", "a log"])),
    ([path, query, body]) => {
      const ping = readPing(path.split("/"), query, { posted: true, body });
      if (typeof ping === "string") return void expect(STATUS_BY_ANSWER[ping]).toBeGreaterThanOrEqual(400);
      const { address, exitCode = 0, rid = "1", stage, period, log } = ping;
      expect("uuid" in address ? UUID.test(address.uuid) : SLUG.test(address.slug)).toBe(true);
      expect(exitCode >= 0 && exitCode <= 255).toBe(true);
      const record = { job: "a", runId: rid, exitCode, lastStage: stage, period, log };
      expect(recordSchema.parse(record)).toEqual(record);
      // The address is the credential: a log loses it, and nothing else.
      if (log && !body.includes(KEY.slice(0, 8))) expect(log).not.toContain("[masked]");
    },
    3000,
  );
});
