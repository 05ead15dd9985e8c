import type { IncomingMessage } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import type { ImportDetail, ImportEvent } from "@/lib/protocol/imports";
import { causeOf } from "@/lib/runner/system/cause-of";
import { loadHttp } from "./http-exchange";
import { NotResumegate, OutOfReach, Refused, type ServerAddress } from "./server-client";

/** Long enough to wait behind other imports. Once it has its turn, the server keeps talking. */
const SILENCE_SECONDS = 600;

function send({ url, token }: ServerAddress, bytes: Buffer, search: URLSearchParams): Promise<IncomingMessage> {
  const headers = {
    authorization: `Bearer ${token}`,
    "content-type": "application/octet-stream",
    connection: "keep-alive",
  };
  const options = { method: "POST", headers, agent: false, timeout: SILENCE_SECONDS * 1000 };
  return new Promise((resolve, reject) => {
    const request = loadHttp(/^https:/i.test(url)).request(
      `${url.replace(/\/+$/, "")}/api/v1/imports?${search}`,
      options,
      resolve,
    );
    request.on("timeout", () => request.destroy(new Error(`no answer within ${SILENCE_SECONDS} s`)));
    request.on("error", (error) => reject(new OutOfReach(`The server at ${url} is out of reach (${causeOf(error)}).`)));
    request.end(bytes);
  });
}

function parse<Value>(line: string): Partial<Value> {
  try {
    return Object(JSON.parse(line)) as Value;
  } catch {
    return {};
  }
}

async function refusal(url: string, response: IncomingMessage): Promise<Refused> {
  const status = response.statusCode ?? 0;
  const { detail, errors } = parse<NonNullable<ImportEvent["problem"]>>(await text(response));
  if (status === 401) return new Refused(status, `The server at ${url} does not accept RESUMEGATE_TOKEN.`);
  if (detail) return new Refused(status, detail, errors);
  return new NotResumegate(
    status,
    `The server at ${url} answered ${status}, but not as Resumegate would. Is RESUMEGATE_URL right?`,
  );
}

/** Sends a file to import, and follows the answer to its end. */
export async function uploadFile(
  address: ServerAddress,
  bytes: Buffer,
  query: Record<string, string | undefined>,
  onEvent: (event: ImportEvent) => void,
): Promise<ImportDetail> {
  const given = Object.entries({ ...query, detail: "true" }).filter(([, value]) => value !== undefined);
  const response = await send(address, bytes, new URLSearchParams(given));
  const { socket } = response;
  try {
    if (response.headers["content-type"] !== "application/jsonl") throw await refusal(address.url, response);
    for await (const line of createInterface(response)) {
      const { result, problem, ...event } = parse<ImportEvent>(line);
      onEvent(event);
      if (result) return result;
      if (problem) throw new Refused(400, problem.detail, problem.errors);
    }
  } catch (error) {
    if (error instanceof Refused) throw error;
  } finally {
    socket.destroy();
  }
  throw new OutOfReach("The connection ended before the import did. Import the same file again to finish it.");
}
