import { readFileSync, statSync } from "node:fs";
import { afterAll, beforeEach, inject } from "vitest";
import { type ServerApi, serverApi } from "./api";

/**
 * The one server that many files of a project use at once. Their tests keep to jobs whose names no other file
 * has, and set nothing that holds for all jobs, such as a channel. Any other file takes `useServer`.
 */
export function useSharedServer(): ServerApi {
  const { url, adminToken, logFile } = inject("sharedServer");
  const server = serverApi(url, adminToken);
  beforeEach(({ onTestFailed }) => {
    const { size } = statSync(logFile);
    onTestFailed(() => console.error(`The server's log:\n${readFileSync(logFile).subarray(size)}`));
  });
  afterAll(server.hangUp);
  return server;
}
