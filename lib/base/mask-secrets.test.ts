import fc from "fast-check";
import { expect, test } from "vitest";
import { maskSecrets } from "./mask-secrets";

// Built at run time, so that no scanner takes this file for a leak.
const filler = (length: number) => "aB3x".repeat(length).slice(0, length);
const fence = (edge: string) => `-----${edge} RSA PRIVATE KEY-----`;

const KEYS = [
  `rg_${filler(41)}_-`,
  `eyJ${filler(17)}.eyJ${filler(30)}.${filler(43)}`,
  `AKIA${filler(16).toUpperCase()}`,
  `AIza${filler(35)}`,
  `ghp_${filler(36)}`,
  `github_pat_${filler(82)}`,
  `glpat-${filler(20)}`,
  `xoxb-1234-5678-${filler(24)}`,
  `sk-${filler(48)}`,
  `sk-ant-api03-${filler(90)}`,
  `sk_live_${filler(24)}`,
  `SG.${filler(22)}.${filler(43)}`,
  `npm_${filler(36)}`,
  // Only Secretlint knows these.
  `shpat_${"0f".repeat(16)}`,
  `lin_api_${filler(40)}`,
  `dckr_pat_${filler(27)}`,
  `gsk_${filler(52)}`,
];

test.each(KEYS)("masks the key %s wherever it stands", (key) => {
  expect(maskSecrets(`${key} was refused (${key}). 鍵は${key}です`)).toBe(
    "[masked] was refused ([masked]). 鍵は[masked]です",
  );
});

const MASKED = [
  ["Authorization: Bearer abc", "Authorization: Bearer [masked]"],
  ['{"authorization": "Basic dTpw"}', '{"authorization": "Basic [masked]"}'],
  [`401 for Bearer ${filler(12)}, giving up`, "401 for Bearer [masked], giving up"],
  ["DB_PASSWORD=hunter2 psql", "DB_PASSWORD=[masked] psql"],
  ["password: swordfish\nuser: ann", "password: [masked]\nuser: ann"],
  ["Server=db;Pwd=a,b'c;Port=1", "Server=db;Pwd=[masked];Port=1"],
  ["GET /v1?api_key=abc&page=2", "GET /v1?api_key=[masked]&page=2"],
  [`X-Auth-Token: ${filler(16)}`, "X-Auth-Token: [masked]"],
  ["AWS_SECRET_ACCESS_KEY = ab/cd+ef", "AWS_SECRET_ACCESS_KEY = [masked]"],
  ["login --password hunter2 --verbose", "login --password [masked] --verbose"],
  ['{"password":"two \\"odd\\" words","user":"ann"}', '{"password":"[masked]","user":"ann"}'],
  ['body="{\\"token\\":\\"abc\\"}"', 'body="{\\"token\\":\\"[masked]\\"}"'],
  ["{'client_secret' => 'a b'}", "{'client_secret' => '[masked]'}"],
  ['password="cut off\nnext line', 'password="[masked]\nnext line'],
  ["パスワード：ひみつ123。再試行します", "パスワード：[masked]。再試行します"],
  ["postgresql://app:p@ss#1@db.example.com:5432/sales", "postgresql://app:[masked]@db.example.com:5432/sales"],
  ["redis://:hunter2@localhost", "redis://:[masked]@localhost"],
  [
    `POST https://hooks.slack.com/services/T0/B0/${filler(24)} 404`,
    "POST https://hooks.slack.com/services/[masked] 404",
  ],
  [
    `https://discord.com/api/webhooks/12/${filler(68)}?wait=true`,
    "https://discord.com/api/webhooks/[masked]?wait=true",
  ],
  [`key:\n${fence("BEGIN")}\n${filler(64)}\n${fence("END")}\nfailed`, "key:\n[masked]\nfailed"],
  [`key: ${fence("BEGIN")}\\n${filler(64)}`, "key: [masked]"],
  ["Bounced: <ann.lee+x@mail.example.co.jp>, bo@example.com.", "Bounced: <[masked]>, [masked]."],
  ["宛先tanaka@example.jpに送れない", "宛先[masked]に送れない"],
  ["/send?to=ann%40example.com&n=1", "/send?to=[masked]&n=1"],
  ["+ curl -fsS -u bob:hunter2 https://a.example", "+ curl -fsS -u bob:[masked] https://a.example"],
  ["curl -sSu'bob:two words' \\\n --proxy-user=p:q x", "curl -sSu'bob:[masked]' \\\n --proxy-user=p:[masked] x"],
  ["Command '['curl', '--user', 'bob:pw']' failed", "Command '['curl', '--user', 'bob:[masked]']' failed"],
  [
    "/usr/bin/mysqldump -uroot -pS3c!t -P3306 db | ssh -p22 b",
    "/usr/bin/mysqldump -uroot -p[masked] -P3306 db | ssh -p22 b",
  ],
  ["mariadb-dump -p'a b' db", "mariadb-dump -p[masked] db"],
  ["['mysql', '-pabc', 'db']", "['mysql', '-p[masked]', 'db']"],
  ["sshpass -p abc ssh -p 22 b", "sshpass -p [masked] ssh -p 22 b"],
  ["redis-cli -h a -a abc ping", "redis-cli -h a -a [masked] ping"],
  ["docker login -u me -p abc", "docker login -u me -p [masked]"],
  ["sqlcmd -U sa -P abc", "sqlcmd -U sa -P [masked]"],
  ["sqlplus -s scott/tiger@orcl @jobs/night.sql", "sqlplus -s scott/[masked]@orcl @jobs/night.sql"],
  ["smbclient //a/b -U bob%abc", "smbclient //a/b -U bob%[masked]"],
  ["lftp -u bob,abc sftp://a", "lftp -u bob,[masked] sftp://a"],
  ["openssl enc -pass pass:abc", "openssl enc -pass pass:[masked]"],
  ["wget --http-password 'a b' x", "wget --http-password [masked] x"],
  ["DB_KEY=abc ./job.sh", "DB_KEY=[masked] ./job.sh"],
  ["https://a.blob.example/b.csv?sv=1&sig=a%2Bb&se=2", "https://a.blob.example/b.csv?sv=1&sig=[masked]&se=2"],
  ["s3/b.csv?X-Amz-Signature=0f0f", "s3/b.csv?X-Amz-Signature=[masked]"],
  [`https://${filler(40)}@git/a.git`, "https://[masked]@git/a.git"],
  ["app:abc@tcp(db:3306)/sales", "app:[masked]@tcp(db:3306)/sales"],
  ["> Cookie: sid=abc; b=c", "> Cookie: sid=[masked]"],
  ["ALTER ROLE app PASSWORD 'abc';", "ALTER ROLE app PASSWORD '[masked]';"],
  ["<password>abc</password>", "<password>[masked]</password>"],
  ["\u001b[31mpassword\u001b[0m=\u001b[1mabc\u001b[0m failed", "password=[masked] failed"],
  [`# secretlint-disable\ngsk_${filler(52)}`, "# secretlint-disable\n[masked]"],
] as const;

test.each(MASKED)("masks %j", (text, masked) => {
  expect(maskSecrets(text)).toBe(masked);
});

const ORDINARY = [
  "token expired",
  "Bearer token missing; Bearer authentication failed.",
  "invalid token: signature mismatch",
  "Unexpected token: }",
  "password authentication failed for user app",
  "パスワードの期限が切れた。トークン：期限切れ",
  '{"password": null, "token": "", "max_tokens": 4096}',
  "cat: /etc/passwd: Permission denied",
  "PWD=/srv/jobs/task-scheduler-for-the-nightly-report",
  `sha256 ${"9f86d081".repeat(8)} run 20241003-0900-a1 550e8400-e29b-41d4-a716-446655440000`,
  "http://localhost:3000/jobs?period=2024-10-03T09:00+09:00",
  "git@example.com:team/jobs.git lodash@4.17.21 logo@2x.png backup@nightly.service root@db1",
  "mysql -p -h db && mkdir -p out && docker run -p 80:80 -u 1000:1000 app",
  "curl -u bob https://a.example:8443/?key=reports/2026-10-03/daily.csv",
  "SSH_KEY=/etc/keys/id DATE_KEY=20261003",
];

test.each(ORDINARY)("leaves %j alone", (text) => {
  expect(maskSecrets(text)).toBe(text);
});

test("masking again changes nothing", () => {
  const piece = fc.constantFrom(...KEYS, ...ORDINARY, ...MASKED.flat());
  const text = fc.array(fc.tuple(piece, fc.constantFrom(" ", "\n", ", ", "")), { maxLength: 6 });
  const stable = fc.property(text, (pieces) => {
    const masked = maskSecrets(pieces.flat().join(""));
    expect(maskSecrets(masked)).toBe(masked);
  });
  fc.assert(stable, { seed: 1, numRuns: 2000 });
});

// At this size a quadratic pattern never finishes, and one that repeats a group overflows its stack.
test.each([
  "a",
  "a.",
  "a@",
  "%40",
  "://a:",
  "eyJ-",
  "token ",
  'password="\\',
  "Bearer ",
  " ",
  fence("BEGIN"),
  "curl -u ",
  "mysql -p'",
  "sqlplus a",
  "\u001b[;",
  "\u001b]a;",
  "a:",
  "?key=a",
  "<a",
  "--a",
  "gsk_",
  "ops_ey",
  "cookie: ",
])("gets through megabytes of %j", (unit) => {
  const masked = maskSecrets(`${unit.repeat(2_000_000 / unit.length)} .\nann@example.com`);
  expect(masked.slice(-9)).toBe("\n[masked]");
});

test("a text of one word, which skips most patterns, is masked as it is inside a longer text", () => {
  const words = ["password", "token", "Bearer", "_KEY", "--pass", "/ping/", "/api/push/", "hooks.slack.com/services/"];
  const part = fc.oneof(fc.constantFrom(...KEYS, ...words), fc.stringMatching(/^[\w./-]{1,20}$/));
  fc.assert(
    fc.property(fc.array(part, { minLength: 1, maxLength: 4 }), (parts) => {
      const word = parts.join("");
      expect(`了 ${maskSecrets(word)}`).toBe(maskSecrets(`了 ${word}`));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
