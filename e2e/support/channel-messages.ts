import { transportOf } from "@/lib/features/channels/registry";
import { sendToChannel } from "@/lib/features/channels/send";
import { seal, setSealingSecret } from "@/lib/platform/access/sealing";
import type { Message } from "@/lib/protocol/channels";

export const LINK = "http://127.0.0.1:3000/decision?job=%E6%97%A5%E6%AC%A1&period=2026-10-03";

export const MESSAGE: Message = {
  id: "message-1",
  key: "alert-1",
  event: "opened",
  at: new Date("2026-10-03T00:00:00Z"),
  urgent: false,
  title: "日次レポート stopped",
  lines: ["Do not rerun the whole job: the result is already saved", "保存済みです"],
  link: { url: LINK, label: "Decide" },
  about: { job: "日次レポート", period: "2026-10-03", state: "partial", reason: null },
  to: null,
};

export const HOSTILE = [
  "<!channel> <!here> <@U1> <@&2> @everyone @here [toall] [To:1] [/info] <at>All</at> {{DATE(2026-10-03T00:00:00Z)}}",
  "[click](https://evil.example/a) <https://evil.example|click> www.evil.example evil.com mailto:a@evil.example",
  "x\r\nBcc: spy@evil.example\r\n\r\n# Heading\u2028> quote ```code \\",
].join(" ");

setSealingSecret("a secret for tests");

export function sendThrough(kind: string, settings: object, message: Partial<Message> = {}) {
  const sealed = seal(JSON.stringify(transportOf(kind).settings.parse(settings)));
  const channel = { id: "1", name: "Test", kind, sealed, rules: "{}", createdAt: new Date(), removedAt: null };
  return sendToChannel(channel, { ...MESSAGE, ...message });
}
