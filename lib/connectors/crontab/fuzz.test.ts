import { expect, test } from "vitest";
import { jobName } from "@/lib/base/fields";
import { damaged, fuzz, unlessRefused } from "@/lib/base/testing/fuzz";
import { planImport } from "./plan-import";
import { splitLines } from "./read-lines";

const CRONTABS = [
  `# 毎朝\nMAILTO="ops"\nCRON_TZ=Asia/Tokyo\n0 9 * * 1-5 cd /srv && ./report.sh "$(date +\\%F)" > log 2>&1\n@reboot /srv/up.sh\n`,
  "SHELL=/bin/bash\r\n17 3 * * * root flock -n /tmp/l -c '/srv/sync.sh now' # night\r\n@daily www mail ops%hello%\r\n",
  "0 1 * * * resumegate wrap --job backup -- /srv/backup.sh\n5 1 * * * bash -lc 'npm run digest' | tee log",
];

test("a crontab is refused, or gives jobs with usable names and loses no line", () => {
  fuzz(
    damaged(CRONTABS, ["\n", "=", "&&", "$(", "`", "..", "@", "sudo "]),
    (crontab) => {
      const existing = { keys: new Set<string>(), imported: new Map(), markOf: (text: string) => text };
      const input = { crontab, timeZone: "UTC", runner: ["resumegate"] };
      const plan = unlessRefused(() =>
        planImport(input, existing, "https://gate.example.com", new Date("2026-10-03T00:00:00Z")),
      );
      if (!plan) return;
      const names = plan.toCreate.map(({ name }) => name);
      expect(names.map((name) => jobName.safeParse(name).data)).toEqual([...new Set(names)]);
      const given = splitLines(crontab).map((line) => line.replace(/\r+$/, ""));
      const returned = splitLines(plan.answer.crontab);
      expect(returned.length).toBeGreaterThanOrEqual(given.length);
      const untouched = given.filter((_, at) => !plan.answer.jobs.some(({ line }) => line === at + 1));
      expect(returned).toEqual(expect.arrayContaining(untouched));
    },
    500,
  );
});
