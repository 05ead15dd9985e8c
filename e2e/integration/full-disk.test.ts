import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { proxyTo } from "../support/meddling-proxy";
import { useSharedServer } from "../support/shared-server";
import { wrappingHost } from "../support/wrapping-host";

const server = useSharedServer();
const canMount = spawnSync("unshare", ["--mount", "mount", "-t", "tmpfs", "none", "/mnt"]).status === 0;

test.runIf(canMount)("runs with a full disk and no server are reported once both are back", async () => {
  const host = await wrappingHost(server);
  mkdirSync(path.join(host.home, "disk"));
  const { RESUMEGATE_URL: cutOff } = await proxyTo(server.url, async () => "drop");
  const run = `./resumegate run --job ${host.job} --period`;
  const script = `set -e; mount -t tmpfs -o size=512k none disk; export HOME=$PWD/disk
    ${run} a -- true
    cat /dev/zero > disk/filler 2> /dev/null || true
    RESUMEGATE_URL=${cutOff} RESUMEGATE_RETRY_SECONDS=0 ${run} b -- true
    RESUMEGATE_URL=${cutOff} RESUMEGATE_RETRY_SECONDS=0 ${run} c -- true
    rm disk/filler; ./resumegate flush`;
  expect(await host.run(["unshare", "--mount", "sh", "-c", script], host.address)).toMatchObject({ code: 0 });
  expect(await host.verdicts()).toEqual({ a: "ok/reported", b: "ok/reported", c: "ok/reported" });
});
