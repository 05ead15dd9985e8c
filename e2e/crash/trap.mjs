// Loaded through NODE_OPTIONS into the runner and its stages, which stay as they are. It names each step at which one of
// them changes something outside itself, and holds the process at the chosen ones, so that no timer decides a kill.
import childProcess from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import { syncBuiltinESMExports } from "node:module";

const { folder, holds } = JSON.parse(process.env.CRASH_TRAP);
const { existsSync, openSync, writeSync } = fs;
const { RESUMEGATE_STAGE: stage, RESUMEGATE_ORDER_ID: order, RESUMEGATE_REPORT_FILE: reportFile } = process.env;
// A resume and a check have the variables of their period's start, and so load this too.
const isRecovery = Boolean(order || (stage && !reportFile));
const log = isRecovery ? null : openSync(`${folder}/reached.jsonl`, "a");

function reach(step, more) {
  if (isRecovery) return;
  const name = `${stage ?? "runner"}: ${step}`;
  writeSync(log, `${JSON.stringify({ name, stage, pid: process.pid, ...more })}\n`);
  while (holds.includes(name) && existsSync(folder) && !existsSync(`${folder}/go`)) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  }
}

const counts = {};
const numbered = (what) => `${what} ${(counts[what] = (counts[what] ?? 0) + 1)}`;

/** A write is made in two halves, so that a kill can tear it. */
function writeInHalves(what, flags) {
  return (file, text) => {
    const [step, bytes, handle] = [numbered(what), Buffer.from(text), openSync(file, flags)];
    writeSync(handle, bytes.subarray(0, bytes.length >> 1));
    reach(`${step} half done`);
    writeSync(handle, bytes.subarray(bytes.length >> 1));
    fs.closeSync(handle);
    reach(`${step} done`);
  };
}

function trapStage() {
  fs.writeFileSync = writeInHalves("write", "w");
  fs.appendFileSync = writeInHalves("report", "a");
  const { linkSync } = fs;
  fs.linkSync = (...args) => {
    linkSync(...args);
    reach("file in place");
  };
  const { request } = http;
  http.request = (url, options, onResponse) =>
    request(url, options, onResponse)
      .prependListener("finish", () => reach(`${options.method} sent`))
      .prependListener("response", () => reach(`${options.method} answered`));
  reach("starts");
}

const WRITES_NEXT = { aggregate: "save", save: "notify" };

/** Only the calls that every run makes. Heartbeats and news come when they come. */
function nameOfCall(url, body = "") {
  if (url.endsWith("/leases")) return "lease";
  if (!url.endsWith("/leases/renew")) return /"status":"succeeded"/.test(body) ? "last record" : null;
  const { lastStage, stageStates: { save, notify } = {} } = JSON.parse(body).record;
  const next = save === "running" && notify === "running" ? "both writes" : WRITES_NEXT[lastStage];
  return next ? `renewal before ${next}` : null;
}

function trapRunner() {
  const { spawn } = childProcess;
  childProcess.spawn = (program, args, options) => {
    const child = options?.env?.RESUMEGATE_STAGE;
    if (!child) return spawn(program, args, options);
    reach(`about to start ${child}`);
    const started = spawn(program, args, options);
    reach(`has started ${child}`, { child });
    return started.prependListener("exit", () => reach(`${child} has ended`));
  };
  const { request } = http;
  http.request = (url, ...rest) => {
    const outgoing = request(url, ...rest);
    const end = outgoing.end.bind(outgoing);
    outgoing.end = (body) => {
      const call = nameOfCall(url, body);
      if (!call) return end(body);
      reach(`${call} about to be sent`);
      return end(body).prependListener("response", () => reach(`${call} answered`));
    };
    return outgoing;
  };
}

if (stage) trapStage();
else trapRunner();
syncBuiltinESMExports();
