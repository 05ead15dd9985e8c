import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { statements } from "@/lib/base/statement";
import { tagFilter } from "@/lib/core/periods/tag-scope";
import { setWallCookie, wallCookie, wallFromToken } from "@/lib/entry/server/identify";
import { openStream } from "@/lib/entry/server/streams";
import { wall } from "@/lib/i18n/en/wall";
import { get, post, type Call, type Route } from "@/lib/platform/http/route";
import { followWall, readWall } from "@/lib/views/wall/read-wall";

const READERS = { who: "viewer", wallToken: true, query: z.object({ tag: tagFilter }) } as const;
const wallProblem = statements("wall.problem", wall.problem);

function streamWall(call: Call<unknown, { tag?: string }>, stopping: AbortSignal): void {
  const { actor, request, response, baseUrl } = call;
  if (response.destroyed) return;
  const token = wallCookie(request);
  if (token) setWallCookie(response, token, baseUrl);
  const stream = openStream(call, stopping, READERS, ["refused", "{}"]);
  response.on(
    "close",
    followWall(actor, call.query.tag, (json) => stream.send("wall", json)),
  );
}

export const wallRoutes = (stopping: AbortSignal): Route[] => [
  post(
    "/api/v1/wall/session",
    { summary: "Swap a wall token for a cookie", who: "public", body: z.object({ token: z.string().max(200) }) },
    async ({ body, response, baseUrl }) => {
      if (!(await wallFromToken(body.token))) throw new Problem("unauthenticated", wallProblem("notWallToken"));
      setWallCookie(response, body.token, baseUrl);
    },
  ),
  get("/api/v1/wall", { summary: "What the wall shows", ...READERS }, ({ actor, query, now }) =>
    readWall(actor, query.tag, now),
  ),
  get("/api/v1/wall/events", { summary: "Server-sent events, each the whole wall", ...READERS }, (call) =>
    streamWall(call, stopping),
  ),
];
