import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { setWallCookie, wallCookie, wallFromToken } from "@/lib/entry/server/identify";
import { openStream } from "@/lib/entry/server/streams";
import { get, post, type Call, type Route } from "@/lib/platform/http/route";
import { followWall, readWall } from "@/lib/views/wall/read-wall";

const READERS = { who: "viewer", wallToken: true } as const;

function streamWall(call: Call, stopping: AbortSignal): void {
  const { actor, request, response, baseUrl } = call;
  if (response.destroyed) return;
  const token = wallCookie(request);
  if (token) setWallCookie(response, token, baseUrl);
  const stream = openStream(call, stopping, READERS, ["refused", "{}"]);
  response.on(
    "close",
    followWall(actor, (json) => stream.send("wall", json)),
  );
}

export const wallRoutes = (stopping: AbortSignal): Route[] => [
  post(
    "/api/v1/wall/session",
    { summary: "Swap a wall token for a cookie", who: "public", body: z.object({ token: z.string().max(200) }) },
    async ({ body, response, baseUrl }) => {
      if (!(await wallFromToken(body.token)))
        throw new Problem("unauthenticated", "This is not a wall token, or it has been revoked.");
      setWallCookie(response, body.token, baseUrl);
    },
  ),
  get("/api/v1/wall", { summary: "What the wall shows", ...READERS }, ({ actor, now }) => readWall(actor, now)),
  get("/api/v1/wall/events", { summary: "Server-sent events, each the whole wall", ...READERS }, (call) =>
    streamWall(call, stopping),
  ),
];
