import { expect, test } from "vitest";
import { translator } from "@/lib/i18n/translator";
import { wordStatement } from "@/lib/i18n/word-statement";
import { useSharedServer } from "../support/shared-server";
import { newStop } from "../support/stops";

const server = useSharedServer();
const t = translator("ja");

test("a refusal names roles and states as a Japanese page does, and as the API does in its detail", async () => {
  const { key } = await newStop(server);
  const { token } = await server.person("viewer");
  const forbidden = (await server.api("GET", "/users", { token })).json;
  expect(forbidden.detail).toBe("This needs the role admin or above. You are a viewer.");
  expect(wordStatement(t, forbidden.statement)).toContain(`「${t("common.role.viewer")}」`);

  const { version } = await server.ok("GET", "/decision", { query: key });
  const notClosed = (await server.api("POST", "/reopenings", { body: { ...key, version, reason: "A slip" } })).json;
  expect(notClosed.detail).toContain("saved_not_notified");
  expect(wordStatement(t, notClosed.statement)).toContain(`「${t("states.state.saved_not_notified")}」`);
});

test("an error deep in a body keeps its path and its English message beside its statement", async () => {
  const body = { schedule: { cron: "0 25 * * *", timeZone: "UTC" } };
  const { json } = await server.api("PUT", "/jobs/refused-schedule", { body });
  const [{ path, message, statement }] = json.errors;
  expect([path, json.detail]).toEqual(["schedule.cron", `schedule.cron: ${message}`]);
  expect([message, wordStatement(t, statement)]).toEqual([
    'The hour field, "25", is not valid. 25 is outside 0 to 23.',
    "時の欄「25」が正しくありません。25は0〜23の範囲外です。",
  ]);
});
