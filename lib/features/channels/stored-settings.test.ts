import { expect, test } from "vitest";
import { seal, setSealingSecret } from "@/lib/platform/access/sealing";
import { channelView } from "./read-channels";
import { transportOf } from "./registry";
import { sendToChannel } from "./send";
import { mergeSettings } from "./stored-settings";

// Only the judgement is tested: nothing is stored or sent.
test.each([
  ["slack", { url: "http://169.254.1.2/" }],
  ["ntfy", { topic: "t", baseUrl: "http://[fe80::1]" }],
  ["email", { host: "169.254.1.2", from: "a@example.com", to: ["b@example.com"] }],
])("%s takes no link-local address", (kind, settings) => {
  expect(() => mergeSettings(transportOf(kind), null, settings)).toThrow("A link-local address is not allowed.");
});

test("settings sealed with another secret are shown as lost, and refuse each message", async () => {
  setSealingSecret("the old one");
  const channel: any = { kind: "slack", sealed: seal("{}"), rules: "{}", createdAt: new Date(), removedAt: null };
  setSealingSecret("the new one");
  expect(channelView(channel)).toMatchObject({ host: null, settings: {}, secrets: [] });
  expect(await sendToChannel(channel, {} as any)).toMatchObject({
    outcome: "refused",
    cause: expect.stringContaining("cannot be decrypted"),
  });
});
