import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { watchShellLine } from "./watch-line";

const PROGRAMS = {
  job: "echo done; echo ran >> ran",
  bad: 'echo partial; echo "bad: it broke" >&2; exit "${1:-3}"',
  pg_dump: 'echo "secret row"; echo "pg_dump: warning" >&2',
  flaky: "[ -e tried ] || { touch tried; exit 1; }",
  stamp: "echo x >> stamps; wc -l < stamps",
};
/** To try more, as in SHELLS_TO_TRY="/bin/zsh /bin/ksh". */
const SHELLS = (process.env.SHELLS_TO_TRY ?? "/bin/sh /bin/bash").split(" ");

function workplace() {
  const root = mkdtempSync(path.join(tmpdir(), "resumegate-line-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const [bin, cwd, scratch] = ["bin", "work", "scra'tch"].map((name) => path.join(root, name));
  mkdirSync(bin);
  for (const [name, code] of Object.entries(PROGRAMS))
    writeFileSync(path.join(bin, name), `#!/bin/sh\n${code}\n`, { mode: 0o755 });
  const env = { PATH: `${bin}:/usr/bin:/bin`, HOME: cwd, DB: "shop", SCRATCH: scratch };

  function reset() {
    for (const folder of [cwd, scratch]) rmSync(folder, { recursive: true, force: true });
    for (const folder of [path.join(cwd, "sub"), scratch]) mkdirSync(folder, { recursive: true });
    writeFileSync(path.join(cwd, "old.log"), "yesterday\n");
  }

  async function run([program, ...args]: string[]) {
    const child = spawn(program, args, { cwd, env: env as any, stdio: ["ignore", "pipe", "pipe"] });
    const [stdout, stderr, [code, signal]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "exit"),
    ]);
    const names = readdirSync(cwd, { recursive: true, encoding: "utf8" }).sort();
    const files = names.map((name) => path.join(cwd, name)).filter((file) => statSync(file).isFile());
    return { stdout, stderr, code, signal, files: files.map((file) => [file, readFileSync(file, "latin1")]) };
  }

  /** Runs the command as it is and watched, and expects no difference. The lock "held" is held meanwhile. */
  async function compare(command: string[], okCodes?: number[]) {
    const holding = command.join().includes("held") ? ["flock", "-o", "held"] : [];
    reset();
    const plain = await run([...holding, ...command]);
    reset();
    const watched = watchShellLine(command, scratch, env);
    const ended = await run([...holding, ...(watched?.command ?? command)]);
    const { failed, nothingToDo, foundNothing, output = "" } = watched?.finish(ended.code ?? 128, okCodes) ?? {};
    expect(ended, command.join(" ")).toEqual(plain);
    const result = nothingToDo ?? (failed || (ended.code !== 0 && !foundNothing) ? "stop" : "ok");
    return { result, output, failed, isWatched: watched !== null };
  }
  return { compare, reset, run, scratch, env, cwd };
}

const RESULTS = {
  stop: [
    "bad | gzip -n > f",
    "bad | gzip -n > f && job",
    "true | bad | cat",
    "bad | cat; job",
    "bad | cat; true",
    "true | bad; job",
    "{ bad | cat; } > f",
    "{ job; bad; } | cat",
    "{ bad; job; } | cat",
    "(cd sub && bad | cat) && job",
    "(exit 3) | cat",
    "exec bad | cat",
    "no-such-program 2>/dev/null | cat",
    "bash -c 'bad | cat'",
    `nice -n 5 timeout 60 sh -ec 'bash -c "bad | cat"' && job`,
    'sh -c "bad 4 $DB | cat > $HOME/$(stamp)"',
    "set -e; bad | cat; job",
    "set -eu; bad && job; job",
    "bad | gzip -n > f && job || echo alert",
    "if bad | cat; then job; fi",
    "if true; then bad | cat; fi",
    "for a in 1 0; do bad $a | cat; done",
    "grep x no-such-file | cat",
    "bad | grep nothing",
    "job | grep -q nothing",
    "bad > f; job",
    'bad; echo "code $?"',
    "x=$(bad); job",
    "for a in $(bad 1 > /dev/null); do job; done",
    'job "$(bad)" > f',
    'echo "$(bad)" > f.sql',
    "for a in `bad > /dev/null`; do job; done",
    'job "`bad 3 "a b" \\`stamp\\``"',
    "for a in $(bad | sort); do job; done",
    "for a in `bad | sed 's/\\\\t/\\$/'`; do job; done",
    "x=$(bad | cat); job",
    "x=$(cd sub && bad | cat) || job",
    "x=$(bad) job",
    'job "$(bad | cat || echo none)"',
    'job "$(if true; then bad | cat; fi)"',
    'job "$(for a in 1 2; do bad; job; done)"',
    'job "$( (cd sub; bad | cat) 2> /dev/null)"',
    'job "$(bad; job)"',
    'job "$(basename "$(bad)")"',
    '[ "$(bad | tr -d " ")" = 1 ] || exit 0; job',
    "case $(bad) in a) job;; esac",
    "f() { bad | gzip -n > $1; }; f out",
    "f() { bad; job; }; for a in 1 2; do f; done",
    "f() (bad | cat); f",
    'eval "bad 3 $DB | cat"',
    'eval "$(bad > /dev/null)"; job',
    "job | xargs -I{} sh -c 'bad 3 {} | gzip -n > {}.gz'",
    "seq 4 | xargs -r -n 1 -P 2 sh -c 'bad $0 2> /dev/null | cat > f$0'",
    "job | xargs -I NAME sh -c 'bad; job NAME'",
    "job | xargs sh -c 'job; bad'",
    "find sub -exec sh -c 'bad 3 {} | cat' \\;",
    '[ "$(bad)" = 1 ] && job',
    '[ "$(no-such-program)" = 1 ] && job',
    '[ "$(job)" = nothing ]',
    "(bad || exit 1; job); job",
    "mkdir old.log/x && job; echo end",
    "for a in 1 2; do bad && break; done; job",
    "[ 1 = 1 ] && bad 1",
    "[ 1 = 2 ] || bad 1",
    "[ 1 = 2 ] || exit 1; job",
    "[ -f missing ]",
    "cd nowhere && [ 1 = 2 ] && job",
    "cd nowhere; job",
    "cd nowhere || exit 0; job",
    "true > f && [ -s f ] && job",
    "job && [ -s missing ] && job; echo end",
    "job; [ 1 = 2 ] && job",
    "flock -n free bad 1",
    "flock -n free -c 'bad 1'",
    "flock -n -E 7 free bad 7",
    "flock -n free sh -c 'bad | cat'",
    "flock free -c 'bad | cat'",
    "flock -n free no-such-program",
    "flock -n free ./old.log",
    "flock -n nowhere/lock job",
    "job && flock -n held job",
    "(flock -n 9 || exit 1; bad 1) 9> free",
    "cat <<E | bad | cat\n$DB\nE\njob",
  ],
  guard: [
    '[ "$(date +%d)" -eq 32 ] && /bin/echo month-end',
    "test -f missing && job",
    "date +%d | grep -q 99 && job",
    "date +%d | grep -q 99 || exit 0; job",
    '[ "$(bad 1)" = 1 ] && job',
    '[ "`bad 1 | cat`" = 1 ] && job',
    '[ "$(bad > /dev/null; echo $?)" = 0 ] && job',
    "cd sub && [ 1 = 2 ] && job >> log 2>&1",
    "[ 1 = 1 ] && [ 1 = 2 ] && job | cat",
    "[ 1 = 2 ] || exit 0; job",
    "[ 1 = 2 ] || exit; job",
    "[ 1 = 2 ] || { echo not today; exit 0; }; job",
    "[ 1 = 1 ] || job",
    "[ 1 = 2 ] && job || true",
    "! [ 1 = 1 ] && job",
    "if [ 1 = 2 ]; then job; fi",
    'd=$(date +%d); sleep 0; echo start; [ "$d" = 32 ] && job',
    "([ 1 = 2 ] && job) > log 2>&1",
    "bash -c '[[ 1 = 2 ]] && job'",
    "flock -n free sh -c '[ 1 = 2 ] && job'",
  ],
  lock: [
    "flock -n held job",
    "/usr/bin/flock -xn held job > /dev/null 2>&1",
    "flock --nonblock held -c 'job | cat'",
    "flock -w 0.01 held job",
    "flock --timeout=0.01 -E 0 held job",
    "flock -n -E 75 held job && job",
    'cd sub && nice flock -n "$HOME/held" job',
    "flock -n held true",
    "flock -n held job || echo busy",
    "[ 1 = 1 ] && flock -n held job",
    "(flock -n 9 || exit 1; job) 9> held",
  ],
  ok: [
    "job | gzip -n > f && job",
    "yes 2> /dev/null | head -n 1",
    "bad 23 | head -n 1",
    "while :; do echo y; done | head -n 1",
    "job | grep nothing | cat",
    "job | grep nothing",
    "job | grep nothing; job",
    "bad | grep -q nothing || job",
    "if bad | grep -q nothing; then bad; fi",
    "! bad | grep -q nothing",
    "bad | cat || true",
    "bad || job",
    "date | grep -q . && job",
    'for a in $(job) $(ls missing); do job "$(stamp)"; done',
    'job "$(bad || echo none)"',
    'job "$(bad | cat || true)" `ls missing | wc -l`',
    'job "$(yes 2> /dev/null | head -n 1)" "$(bad 23 | head -n 1)"',
    "x=$(bad | grep nothing) || job",
    "x=`bad` || job",
    'job "$(bad | grep nothing || echo none)"',
    'job "$(if bad | grep nothing; then bad; else job; fi)"',
    "f() { job; bad; }; f || job",
    "f() { bad || return 1; job; }; if f; then bad; fi",
    "eval 'job; bad' || job",
    "job | xargs sh -c 'job; bad' || job",
    "job | xargs -I{} sh -c 'job {} | cat'",
    "sh -c 'job; bad' || job",
    "(bad || exit 1; job) || job",
    "bad; if [ $? -ne 0 ]; then job; fi",
    "mkdir sub; rm missing; job",
    "cd nowhere || cd sub; job",
    "for a in 1 2; do flaky && break; done",
    "flaky && exit 0; flaky",
    "job | while read -r a; do [ $a = x ] && job; done; job",
    "[ 1 = 1 ] && job",
    "[ 1 = 1 ] && echo month-end",
    "[ 1 = 2 ] && bad; job",
    "job; [ 1 = 2 ] || exit 0; job",
    "flock -n free job",
    "flock -n free true",
    "flock -n -E 0 free job",
    "flock -n held job; job",
    'rm -r "$SCRATCH"; set -e; job 2>/dev/null | cat >> log 2>&1; flock -n free job',
    'x="a; echo b"; sh -c "echo $x | tr ab AB"',
  ],
};

describe.each(SHELLS)("under %s", (shell) => {
  const cases = Object.entries(RESULTS).flatMap(([result, lines]) => lines.map((line) => [line, result]));
  test.each(cases)("%j is %s", async (line, result) => {
    expect((await workplace().compare([shell, "-c", line])).result).toBe(result);
  });

  test.each([
    ["bad >> old.log 2>&1", "partial\nbad: it broke\n"],
    ["bad > old.log 2>&1", "partial\nbad: it broke\n"],
    ["bad > /dev/null 2>&1", "partial\nbad: it broke\n"],
    ["bad > /dev/null 2> /dev/null", "partial\nbad: it broke\n"],
    ["bad > data 2> err", "bad: it broke\n"],
    ["bad 2> /dev/null | gzip -n > f", "bad: it broke\n"],
    ["bad >> old.log", "partial\n"],
    ["cd sub && bad 2>> ../old.log", "bad: it broke\n"],
    ['bad 2>> ~/"$DB-$(stamp)"-`stamp`.txt', "bad: it broke\n"],
    ["job >> old.log 2>&1; bad 2>> old.log", "done\nbad: it broke\n"],
    ["exec >> old.log 2>&1; job; bad", "done\npartial\nbad: it broke\n"],
    ["{ job; bad > f; } >> old.log 2>&1", "done\nbad: it broke\n"],
    ["sh -c 'cd sub; bad 2> err'", "bad: it broke\n"],
    ["bad 2>&1 > data", ""],
    ["pg_dump > f", ""],
    ["pg_dump > f 2>&1", ""],
    ["job > rows.csv 2>&1", ""],
    ["pg_dump > /dev/null 2>&1", "pg_dump: warning\n"],
    ["head -c 9 /dev/zero > f 2>&1", ""],
  ])("the output of %j is %j", async (line, output) => {
    expect((await workplace().compare([shell, "-c", line])).output).toBe(output);
  });
});

describe.each(["/bin/sh", "/bin/bash"])("%s does the same, watched or not", (shell) => {
  test.each([
    "no-such-program; job\nno-such-program | cat",
    "bad; echo $? | cat; bad; (echo $?); bad; echo $? >> $(stamp).log 2>&1; bad; exit",
    "mkdir -p a/b && echo $_; job",
    "true | printenv SHLVL",
    "\n# first\njob & wait; job",
    "job; env | grep -v ^_= | sort",
    "[ 1 = 1 ] && env > /dev/null 2>&1 && printenv SHLVL",
    "flock -n free printenv PATH HOME DB PWD",
    "set -x; cd sub; job > log 2>&1; [ 1 = 2 ] && job",
    "set -e; f() { bad; job; }; f | cat; (bad; job); job",
    "set -e; ! job; { bad && job; }; { bad && job; } > f; (bad && job); job",
    "set -u; job; job >> $UNSET.log 2>&1; job",
    "set -C; job > old.log 2>&1; job > /dev/null 2>&1",
    "trap 'echo bye $?' EXIT; (trap 'echo in' EXIT; bad) | cat; bad",
    "IFS=1; PATH=/nowhere; echo a | echo b; echo() { :; }; echo c",
    "job > nowhere/log 2>&1; job",
    "sleep 9 & kill $!; wait $! 2>/dev/null; echo $?",
    "job; kill -TERM $$",
    "job | cat # it's a comment",
    "job |\n cat &&\n job",
    "case $DB in shop) bad | cat;; *) ;; esac",
    "echo $0 $#; job \\",
    "job &> f; wait",
    "job | cat; )",
    "job |& cat",
    "[[ 1 = 2 || a = a ]] && job",
    "ulimit -f 0; echo a; echo b",
    "set -v; job | cat",
    'echo "$(stamp | cat <<E\n$DB\nE\n)" $( (job; job) | cat) "$(set -e; bad; job)"',
    "f() { job | cat; echo $# $1; bad; return; }; f a b; echo $?; type f",
    "f() { echo $?; job | cat; }; trap f EXIT; bad",
    "bad; eval 'echo $? | cat'; eval 'a=1; cd sub'; echo $a $PWD",
    "echo 'job; job' | xargs -I{} sh -c '{} | tr a-z A-Z'",
    "echo 'x job' | xargs -I{} sh -c 'stamp | cat 2> {}'; job | xargs -I s sh -c 'job s | cat'",
    "job | xargs echo sh -c 'job | cat'",
    "echo 日本語🙂 | cat; echo é >> é.log 2>&1",
  ])("%j", async (line) => {
    await workplace().compare([shell, "-c", line]);
  });

  test.each([
    'echo "`job | sed "s/d/ x /"`" "`job | sed \\"s/d/ x /\\"`"',
    "echo `job | sed 's/d/\\\\\\\\/'` `job | sed s/d/\\$DB/`",
    'echo `job | sed s/d/\\"/` `job \\`job | cat\\` | cat`',
    'echo `job # why` "$(job | cat # why\n)"',
  ])("backticks and comments in %j", async (line) => {
    expect((await workplace().compare([shell, "-c", line])).isWatched).toBe(true);
  });

  test("lines that are put together at random", async () => {
    const { compare } = workplace();
    // Members of a pipeline run at once, so these print no errors, read their input and share no file.
    const word = fc.constantFrom("true", "false", "[ 1 = 2 ]", "[ 1 = 1 ]", "cat", "echo $?", "exit 4", "exit");
    const { line } = fc.letrec<Record<string, string>>((tie) => ({
      command: fc.oneof(
        { maxDepth: 2, depthIdentifier: "line" },
        word,
        fc.constantFrom("cat 2> /dev/null", "cat 2>> old.log", "flock -sn free false", "cd ."),
        tie("line").map((inner) => `( ${inner} )`),
        tie("line").map((inner) => `{ ${inner}; }`),
        tie("line").map((inner) => `sh -c '${inner.replaceAll("'", "'\\''")}'`),
        tie("line").map((inner) => `echo "$( ${inner} )"`),
        tie("line").map((inner) => `eval '${inner.replaceAll("'", "'\\''")}'`),
        tie("line").map((inner) => `{ f${inner.length}() { ${inner}; }; f${inner.length}; }`),
        tie("line").map((inner) => `for a in 1 2; do ${inner}; done`),
        fc.tuple(tie("line"), word).map(([inner, then]) => `if ${inner}; then ${then}; fi`),
      ),
      line: fc
        .array(fc.tuple(tie("command"), fc.constantFrom("; ", " && ", " || ", " | cat; ", "; ! ", "\n")), {
          maxLength: 3,
        })
        .chain((parts) => tie("command").map((last) => parts.flat().join("") + last)),
    }));
    const property = fc.asyncProperty(fc.constantFrom("-c", "-ec"), line, async (option, text) => {
      await compare([shell, option, text]);
    });
    await fc.assert(property, { numRuns: Number(process.env.LINES_TO_TRY ?? 100), seed: 1 });
  });
});

test.each([
  ["[[ -f missing ]] && job", "guard"],
  ["(( 1 > 2 )) && job", "guard"],
  ["[ x -eq 1 ] && job", "stop"],
  ["[ x -eq 1 ] || exit 0; job", "stop"],
  ["bad |& cat", "stop"],
  ["gzip -n < <(bad) > f", "stop"],
  ["cat <(job) <(job)", "ok"],
  ["bad | cat; echo ${PIPESTATUS[@]}", "stop"],
  ["set -o pipefail; bad | cat || job", "ok"],
  ["trap 'echo error' ERR; bad && job; bad || job", "stop"],
  ["f() { job; }; export -f f; flock -n free bash -c f", "ok"],
  ["TIMEFORMAT=timed; time bad | cat", "stop"],
  ["job; sh -c 'kill -9 $$'", "stop"],
])("in bash, %j is %s", async (line, result) => {
  expect((await workplace().compare(["bash", "--norc", "-c", line])).result).toBe(result);
});

test.each([
  ["flock -n held job", "lock"],
  ["nice flock -w 0 held -c job", "lock"],
  ["flock -n free bad 1", "stop"],
  ["flock -n free job", "ok"],
])("with no shell, %j is %s", async (command, result) => {
  expect((await workplace().compare(command.split(" "))).result).toBe(result);
});

test("the cause names the first program that failed, and no argument", async () => {
  const { compare } = workplace();
  expect((await compare(["sh", "-c", "nice bad 5 hunter | (cat; exit 6) | cat"])).failed).toMatchObject({
    exitCode: 5,
    cause: { text: 'failed in a pipeline: "bad" exited with code 5.' },
  });
  expect((await compare(["sh", "-c", "bad 24 | cat"], [24])).result).toBe("ok");
  expect((await compare(["sh", "-c", "bad 24; bad 1; job"], [24])).failed?.exitCode).toBe(1);
  expect((await compare(["bash", "-c", "bad &>> old.log"])).output).toBe("partial\nbad: it broke\n");
});

test.each([[["job"]], [["sh", "script"]], [["sh", "-c", "cd sub && job > f"]], [["sh", "-vc", "job | cat"]]])(
  "%j runs as it is",
  (command) => {
    const { reset, scratch } = workplace();
    reset();
    expect(watchShellLine(command, scratch)).toBeNull();
  },
);

test("discarded output takes no room, and a daemon can go on writing it after the run", async () => {
  const { reset, run, scratch, cwd } = workplace();
  reset();
  const daemon = "timeout 60 sh -c 'until [ -e go ]; do sleep 0.02; done; seq 200000 && touch survived' &";
  const watched = watchShellLine(["sh", "-c", `{ seq 2000000; ${daemon} } > /dev/null 2>&1`], scratch)!;
  await run(watched.command);
  expect(readdirSync(scratch).every((name) => statSync(path.join(scratch, name)).size < 1000)).toBe(true);
  expect(watched.finish(0).output).toMatch(/\n2000000\n$/);
  rmSync(scratch, { recursive: true });
  writeFileSync(path.join(cwd, "go"), "");
  await expect.poll(() => existsSync(path.join(cwd, "survived"))).toBe(true);
});
