// Preloaded into the server, the agents and each runner, which stay as they are. TEST_CLOCK is the time that the clock
// shows as the process starts, or a file that says how far it is shifted now.
const { readFileSync } = process.getBuiltinModule("node:fs");

const setting = process.env.TEST_CLOCK;
// A runner keeps its variables for a resume, and this one is not the job's.
delete process.env.TEST_CLOCK;

const TrueDate = Date;
const READ_EVERY_MS = 20;
const isFile = Number.isNaN(Number(setting));
let shift = Number(setting) - performance.timeOrigin;
let readAt = -Infinity;

function now() {
  if (isFile && performance.now() - readAt > READ_EVERY_MS) {
    shift = Number(readFileSync(setting, "utf8"));
    readAt = performance.now();
  }
  return TrueDate.now() + shift;
}

globalThis.Date = new Proxy(TrueDate, {
  construct: (target, args, kind) => Reflect.construct(target, args.length > 0 ? args : [now()], kind),
  get: (target, name) => (name === "now" ? now : target[name]),
});

// However the test ends, nothing outlives it.
const parent = process.ppid;
setInterval(() => process.ppid === parent || process.kill(process.pid, "SIGKILL"), 500).unref();
