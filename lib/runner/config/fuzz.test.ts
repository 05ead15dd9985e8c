import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { parse } from "yaml";
import { damaged, fuzz, withWrongPart } from "@/lib/base/testing/fuzz";
import { loadConfig } from "./load-config";

const folder = mkdtempSync(path.join(tmpdir(), "resumegate-fuzz-"));
afterAll(() => rmSync(folder, { recursive: true }));

test("resumegate.yaml gives jobs with stages, or an error that names the file", () => {
  const file = path.join(folder, "resumegate.yaml");
  const example = readFileSync(new URL("../../../examples/daily-report/resumegate.yaml", import.meta.url), "utf8");
  const anchored =
    "jobs:\n  a: &job\n    stages:\n      - &s { name: s, kind: save, run: [sh, s.sh] }\n  b:\n    <<: *job\n    env: { A: 1 }\n";
  const texts = fc.oneof(
    damaged([example, anchored], ["&job ", "*job", "*s", "<<: ", "!!binary ", "? ", "---\n", "|", "~"]),
    withWrongPart(parse(example)).map((value) => JSON.stringify(value)),
  );
  fuzz(
    texts,
    (text) => {
      writeFileSync(file, text);
      let jobs;
      try {
        ({ jobs } = loadConfig(file));
      } catch (error) {
        return void expect(String(error)).toContain(`Error: ${file}`);
      }
      for (const { name, stages } of jobs) expect([name.length > 0, stages.length > 0]).toEqual([true, true]);
    },
    400,
  );
});
