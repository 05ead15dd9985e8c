import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { addMessage } from "@/examples/daily-report/chat/history.mjs";
import { startChat } from "@/examples/daily-report/chat/server.mjs";
import { makeFolders } from "@/examples/daily-report/folders.mjs";
import { reportFile } from "@/examples/daily-report/places.mjs";
import { writeExampleConfig, exampleHost } from "@/lib/entry/demo/example-host";
import { loadConfig } from "@/lib/runner/config/load-config";
import { runCheck } from "@/lib/runner/probes/run-check";

const [JOB, PERIOD] = ["daily-report", "2026-10-02"];

function example() {
  const data = mkdtempSync(path.join(tmpdir(), "resumegate-checks-"));
  onTestFinished(() => rmSync(data, { recursive: true }));
  const [job] = loadConfig(writeExampleConfig(data, { [JOB]: {} })).jobs;
  const host = exampleHost({ url: "", token: "" }, new AbortController().signal);
  return { data, check: async (stage: string) => (await runCheck(host, job, PERIOD, stage)).result };
}

test("the example's check of the chat says absent only of a whole history", async () => {
  const { data, check } = example();
  expect(await check("notify")).toBe("cannot_tell");
  const chat = await startChat(data);
  onTestFinished(chat.stop);
  addMessage(data, { channel: JOB, period: "2026-10-01", text: "Another day." });
  expect(await check("notify")).toBe("absent");

  addMessage(data, { channel: JOB, period: PERIOD, text: "Saved." });
  expect(await check("notify")).toBe("found");
  chat.behave(JOB, { historyBlank: true });
  expect(await check("notify")).toBe("cannot_tell");
  chat.behave(JOB, { historyBlank: false, historyReadable: false });
  expect(await check("notify")).toBe("cannot_tell");
});

test("the example's check of the save finds only one whole file, and knows an unmounted folder", async () => {
  const { data, check } = example();
  expect(await check("save")).toBe("cannot_tell");
  makeFolders(data, JOB);
  expect(await check("save")).toBe("absent");
  writeFileSync(reportFile(data, JOB, PERIOD, 1), "orders,yen\n2,");
  expect(await check("save")).toBe("cannot_tell");
  writeFileSync(reportFile(data, JOB, PERIOD, 1), "orders,yen\n2,30\n");
  expect(await check("save")).toBe("found");
  writeFileSync(reportFile(data, JOB, PERIOD, 2), "orders,yen\n2,30\n");
  expect(await check("save")).toBe("cannot_tell");
});
