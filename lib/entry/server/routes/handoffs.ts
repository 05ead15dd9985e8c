import { z } from "zod";
import { formatTime } from "@/lib/base/format-time";
import { sendDownload } from "@/lib/entry/server/file-transfers";
import { declineInput, declineResume } from "@/lib/features/decisions/approvals";
import { endHandoff } from "@/lib/features/handoffs/end-handoff";
import { handOff, handoffInput } from "@/lib/features/handoffs/hand-off";
import { readHandoffs } from "@/lib/features/handoffs/read-handoffs";
import { sendBackHandoff, sendBackInput, signOffHandoff, signOffInput } from "@/lib/features/handoffs/review-handoff";
import { readShift, shiftQuery } from "@/lib/features/shifts/read-shift";
import { shiftCsv, shiftMarkdown } from "@/lib/features/shifts/shift-files";
import { shiftText } from "@/lib/features/shifts/shift-text";
import { shiftSignOffInput, signOffShift } from "@/lib/features/shifts/sign-off-shift";
import { LOCALES } from "@/lib/i18n/locales";
import { translator } from "@/lib/i18n/translator";
import { get, post, byId, type Route } from "@/lib/platform/http/route";

const shiftFileQuery = shiftQuery.extend({
  format: z.enum(["json", "md", "csv"]).default("json"),
  locale: z.enum(LOCALES).default("en"),
});

export const handoffRoutes: Route[] = [
  get("/api/v1/handoffs", { summary: "List hand-offs, by what they wait for", who: "viewer" }, ({ actor, now }) =>
    readHandoffs(actor, now),
  ),
  post(
    "/api/v1/handoffs",
    { summary: "Hand a stop to someone", who: "responder", body: handoffInput, status: 201 },
    ({ actor, body, now }) => handOff(actor, body, now),
  ),
  post(
    "/api/v1/handoffs/{id}/accept",
    { summary: "Accept a hand-off", who: "responder", params: byId },
    ({ actor, params, now }) => endHandoff(actor, params.id, "accepted", now),
  ),
  post(
    "/api/v1/handoffs/{id}/withdraw",
    { summary: "Withdraw a hand-off", who: "responder", params: byId },
    ({ actor, params, now }) => endHandoff(actor, params.id, "withdrawn", now),
  ),
  post(
    "/api/v1/handoffs/{id}/signoff",
    { summary: "Sign a hand-off off", who: "lead", params: byId, body: signOffInput },
    ({ actor, params, body, now }) => signOffHandoff(actor, params.id, body, now),
  ),
  post(
    "/api/v1/handoffs/{id}/send-back",
    { summary: "Send a hand-off back to its author", who: "lead", params: byId, body: sendBackInput },
    ({ actor, params, body, now }) => sendBackHandoff(actor, params.id, body, now),
  ),
  post(
    "/api/v1/declines",
    { summary: "Decline a resume that waits for approval", who: "lead", body: declineInput, status: 201 },
    ({ actor, body, now }) => declineResume(actor, body, now),
  ),
  get(
    "/api/v1/shift",
    { summary: "Read a shift report, as JSON, Markdown or CSV", who: "viewer", query: shiftFileQuery },
    async ({ actor, query, now, response }) => {
      const { format, locale, timeZone } = query;
      const report = await readShift(actor, query, now);
      if (format === "json") return report;
      const t = translator(locale);
      const text = shiftText(report, t, (at) => formatTime(at, timeZone));
      const body = format === "md" ? shiftMarkdown(text, t) : shiftCsv(text, t);
      const name = ["shift", report.tag?.name, formatTime(report.to, timeZone).slice(0, 10)].filter(Boolean).join("-");
      return sendDownload(response, { name, format, body });
    },
  ),
  post(
    "/api/v1/shift/signoff",
    { summary: "Sign a shift report off", who: "lead", body: shiftSignOffInput, status: 201 },
    ({ actor, body, now }) => signOffShift(actor, body, now),
  ),
];
