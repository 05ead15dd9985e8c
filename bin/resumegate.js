#!/usr/bin/env node
// CommonJS, because Node starts it sooner.

/** The commands of lib/entry/cli/run-commands.ts. */
const RUN_COMMANDS = ["run", "each", "resume", "agent", "flush", "log"];

/** The bundle asks for a large package by this prefix, and only when it needs it. */
const PART = "part/";
const parts = new Map();

/** Each part has its compiled code beside it. Another version of Node sets that aside and compiles the text. */
function loadPart(name) {
  if (!parts.has(name)) {
    const { readFileSync } = require("node:fs");
    const { Script } = require("node:vm");
    const filename = `${__dirname}/../dist/${name}.js`;
    const cachedData = readFileSync(`${__dirname}/../dist/${name}.cache`);
    const part = new Script(readFileSync(filename, "utf8"), { filename, cachedData }).runInThisContext();
    parts.set(name, {});
    part(parts.get(name), (wanted) =>
      wanted.startsWith(PART) ? loadPart(wanted.slice(PART.length)) : require(wanted),
    );
  }
  return parts.get(name).exports;
}

if (RUN_COMMANDS.includes(process.argv[2])) loadPart("run");
else void import("../dist/cli.js");
