import { expect, test } from "vitest";
import { planImport, type CrontabInput } from "./plan-import";
import { suggestName } from "./suggest-name";

const NOW = new Date("2026-10-03T00:00:00Z");

function plan(crontab: string, more: Partial<CrontabInput> = {}, jobs: string[] = []) {
  const existing = { keys: new Set(jobs), imported: new Map(), markOf: (text) => text };
  const input = { crontab, timeZone: "UTC", runner: ["resumegate"], ...more };
  return planImport(input, existing, "https://gate.example.com", NOW).answer;
}

test.each([
  ["/srv/daily_report.sh > /dev/null 2>&1", "daily-report"],
  ["cd /var/www && /usr/bin/php8.2 scripts/fetch-news.php >> log", "fetch-news"],
  ["/app/script/run_rake mail:send", "mail-send"],
  ["cd /app; bundle exec rake db:sweep", "rake-db-sweep"],
  ["php artisan schedule:run", "artisan-schedule-run"],
  ["LANG=C nice -n 10 flock -n /tmp/lock timeout 5m python3 -m reports.daily", "reports-daily"],
  ["flock /tmp/lock -c '/srv/sync.sh now'", "sync"],
  ["bash -lc 'cd /srv && npm run digest'", "npm-digest"],
  ["test -x /usr/sbin/anacron || { cd / && run-parts --report /etc/cron.daily; }", "cron-daily"],
  ['"/srv/日次 集計.sh" # 毎朝', "日次-集計"],
  ["mysqldump -uroot -phunter shop", "mysqldump"],
  ["/srv/login.sh hunter", "login"],
  ["/srv/run_backup.sh hunter", "run-backup"],
  ["curl https://example.com/ping/hunter", "curl"],
  ["python3 -c 'login(\"hunter\")'", "python3"],
  ["/bin/bash -l -c 'cd /srv/shop && bundle exec rake prices:refresh --silent'", "rake-prices-refresh"],
  ["echo shop | xargs -I{} sh -c 'pg_dump {} | gzip > {}.gz'", "pg-dump"],
  ["echo starting; /srv/report.sh", "report"],
  ["bash --login -eo pipefail -c 'pg_dump shop | gzip > f'", "pg-dump"],
  ["sh -e /srv/tidy.sh", "tidy"],
  ['[ "$(date -d tomorrow +\\%d)" -eq 1 ] && /srv/close-month', "close-month"],
  ["if [ -f /tmp/go ]; then sudo -u app /srv/load.sh; fi", "load"],
  ["(flock -n 9 || exit 1; /srv/poll) 9> /tmp/lock", "poll"],
  ["date +\\%d | grep -q 01 && /opt/monthly.sh", "monthly"],
  ["true", "cron-job"],
])("%s is named %s", (command, name) => {
  expect(suggestName(command)).toBe(name);
});

test("comments, variables and spacing are kept, and line ends are mended", () => {
  const answer = plan('\uFEFF# nightly\r\nMAILTO=""\r\n SHELL = "/bin/bash" \r\n\r\n5  4\t* * sun  /srv/a.sh # why');
  expect(answer.crontab.split("\n")).toEqual([
    "RESUMEGATE_URL=https://gate.example.com",
    "RESUMEGATE_TOKEN=PASTE_THE_JOB_TOKEN",
    "# nightly",
    'MAILTO=""',
    ' SHELL = "/bin/bash" ',
    "",
    "5  4\t* * sun  resumegate run --job a --cron '5 4 * * sun' --time-zone UTC -- /bin/bash -c '/srv/a.sh # why'",
    "",
  ]);
  expect(answer.notes.map(({ code }) => code)).toEqual(["lineEnds"]);
});

test("CRON_TZ holds for the lines below it, unless this cron ignores it, and TZ never does", () => {
  const text = "TZ=Asia/Seoul\n@daily /a\nCRON_TZ='Asia/Tokyo'\n@hourly /b\n@reboot /c\nCRON_TZ=\"\"\n@weekly /d";
  const zones = (more = {}) => plan(text, more).jobs.map(({ schedule }) => schedule?.timeZone);
  expect(zones()).toEqual(["UTC", "Asia/Tokyo", undefined, "UTC"]);
  expect(plan(text).notes[0]).toMatchObject({ code: "cronTz", lines: [4] });
  expect(zones({ ignoreCronTz: true })).toEqual(["UTC", "UTC", undefined, "UTC"]);
});

test.each([
  ["@daily root /a\n@daily deploy /b", true],
  ["@daily deploy cd /srv && ./a", true],
  ["@daily php /srv/a.php", false],
  ["@daily pg_dump shop | gzip > f", false],
  ["@daily report --all", false],
  ["@daily report /srv\n@daily /b", false],
])("the user column of %j is %s", (text, expected) => {
  expect(plan(text).userColumn).toBe(expected);
});

test("a user column that the lines do not settle is asked for", () => {
  const text = "@daily deploy /srv/a";
  expect(() => plan(text)).toThrow("could be a user or a program");
  expect(plan(text, { userColumn: true }).crontab).toContain("@daily deploy resumegate run --job a ");
  expect(plan(text, { userColumn: false }).crontab).toContain("-c 'deploy /srv/a'");
});

test("cronie's own options stay outside the command", () => {
  expect(plan("-0 9 * * * -n /a").crontab).toMatch(/^-0 9 \* \* \* -n resumegate run .* -c '\/a'$/m);
});

test.each([
  ["61 * * * * /a", "badSchedule"],
  ["0 9 * * /a --all", "badSchedule"],
  ["0 0 31 2 * /a", "badSchedule"],
  ["@fortnightly /a", "badSchedule"],
  ["0 0 L * * /a", "otherDialect"],
  ["0 0 9 * * * /a", "otherDialect"],
  ["0 9 * * *", "noCommand"],
  ["  --the-rest-of-a-line", "unreadable"],
  ["export A=1", "unreadable"],
  ["MAILTO=", "emptyVariable"],
  ["@daily /a\0", "controlCharacter"],
  ["CRON_TZ=Mars/Base\n@daily /a", "badZone"],
  ["SHELL=/bin/tcsh\n@daily /a", "otherShell"],
  [`@daily /a ${"あ".repeat(310)}`, "tooLong"],
])("%j comes back unchanged as %s, and the good line is wrapped", (bad, code) => {
  const answer = plan(`@daily /good\n${bad}`);
  expect(answer.problems).toMatchObject([{ line: bad.split("\n").length + 1, code }]);
  expect(answer.jobs.map(({ name }) => name)).toEqual(["good"]);
  expect(answer.crontab.endsWith(`-c '/good'\n${bad}\n`)).toBe(true);
});

test("names are distinct, and leave other jobs' names alone", () => {
  const text = "@daily /a\n@daily /a\n@hourly /a\n@daily /b";
  const names = (more = {}) => plan(text, more, ["a-2"]).jobs.map(({ name }) => name);
  expect(names()).toEqual(["a", "a-3", "a-4", "b"]);
  expect(names({ names: { 4: "a" } })).toEqual(["a-3", "a-4", "a-5", "a"]);
  expect(plan(text, { names: { 1: "ａ-2", 2: ".." } }, ["a-2"]).problems).toMatchObject([
    { line: 1, code: "nameTaken" },
    { line: 2, code: "badName" },
  ]);
});

test("a wrapped crontab comes back the same, whatever its jobs are called", () => {
  const name = String.raw`it's 100% \% "日報" $HOME \\`;
  const first = plan("@daily root /a 'x'%in\n@reboot deploy /b", {
    names: { 1: name },
    runner: ["node", "/opt/r g.js"],
  });
  const second = plan(first.crontab);
  expect(second.crontab).toBe(first.crontab);
  expect(second.jobs).toMatchObject([
    { name, status: "new", renamable: false },
    { name: "b", status: "new", schedule: null },
  ]);
});

test.each([
  "cd /srv && resumegate run report",
  "resumegate run --config /srv/jobs.yaml report",
  "PATH=/x resumegate run --job=report --stage a:save --stage b:external -- ./r",
  "bash -lc 'resumegate run --job report -- ./r'",
])("%s is left to define its own job", (command) => {
  const answer = plan(`@daily ${command}\n`);
  expect(answer.jobs).toMatchObject([{ name: "report", status: "wrapped" }]);
  expect(answer.crontab).toBe(`@daily ${command}\n`);
});

test.each([
  ["* * * * * /a", ["frequent"]],
  ["@daily /a > log 2>&1 && /b &> log # not & this", []],
  ["@daily /a &", ["background"]],
  ["RESUMEGATE_TOKEN=old\n@daily /a", ["ownToken"]],
  ["@daily /a || true", ["hidesFailure"]],
  ["@daily [ -f x ] && /a || true", []],
  ["A=1\n@reboot /a%text", ["reboot"]],
  ["@daily resumegate run --job a --cron @hourly -- /a", ["retimed"]],
])("%j is noted as %j", (text, codes) => {
  expect(plan(text).notes.map(({ code }) => code)).toEqual(codes);
});

test.each([
  ["[ -f x ] && /a", true],
  ["flock -n lock -c 'cd /; test -f x && /a'", true],
  ["bash -lc '[[ -f x ]] && /a'", true],
  ["/a | grep -v noise", true],
  ["date | grep -q Mon && /a", true],
  ["/a test | grep -q fine", false],
])("%j is wrapped with --guards: %s", (command, expected) => {
  const { crontab } = plan(`@daily ${command}`, { userColumn: false });
  expect(crontab.includes(" --guards -- ")).toBe(expected);
  expect(plan(crontab, { userColumn: false }).jobs).toMatchObject([{ status: "new", renamable: false }]);
});
