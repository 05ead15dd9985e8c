#!/usr/bin/env node
// CommonJS, because Node starts it sooner. Another version of Node sets the cache aside and compiles the text.
if (process.argv[2] === "run") {
  const { readFileSync } = require("node:fs");
  const { Script } = require("node:vm");
  const filename = `${__dirname}/../dist/run.js`;
  const cachedData = readFileSync(`${__dirname}/../dist/run.cache`);
  new Script(readFileSync(filename, "utf8"), { filename, cachedData }).runInThisContext()(require);
} else {
  void import("../dist/cli.js");
}
