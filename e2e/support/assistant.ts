import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { ServerApi } from "./api";

/** The official MCP client, connected with this token. */
export async function connectAssistant(url: string, token: string) {
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", url), { requestInit }));

  /** The reply as it was sent, and its fields. What the library itself refuses has only `text`. */
  async function call(name: string, input: object = {}) {
    const { content, isError = false } = await client.callTool({ name, arguments: { ...input } });
    const [{ text }] = content as [{ text: string }];
    return { isError, text, ...(text.startsWith("{") && JSON.parse(text)) };
  }

  async function data(name: string, input?: object) {
    const reply = await call(name, input);
    if (reply.isError) throw new Error(`${name} failed: ${reply.text}`);
    return reply.untrustedData;
  }

  /** Attaches a finding at the stop's present version. */
  async function attach(key: object, item: string | undefined, text: string) {
    const { version } = await data("read_stop", key);
    return call("attach_finding", { ...key, version, item, text });
  }

  return { client, token, call, data, attach };
}

export async function newAssistant(server: ServerApi, fields: object = {}) {
  const { id, token } = await server.ok("POST", "/tokens", { body: { kind: "assistant", name: "Scout", ...fields } });
  return { id: id as string, ...(await connectAssistant(server.url, token)) };
}
