import { createHash, randomUUID } from "node:crypto";

/** A check as Healthchecks' management API lists it to a read-write key. */
export function listedCheck(fields: Record<string, unknown> = {}) {
  const uuid = randomUUID();
  const name = `check ${randomUUID().slice(0, 8)}`;
  return {
    name,
    slug: name.replace(" ", "-"),
    tags: "",
    desc: "",
    grace: 3600,
    n_pings: 12,
    status: "up",
    started: false,
    last_ping: "2020-03-24T14:02:03+00:00",
    next_ping: "2020-03-25T14:02:03+00:00",
    manual_resume: false,
    methods: "",
    filter_http_body: false,
    uuid,
    ping_url: `https://pings.example/${uuid}`,
    channels: "",
    ...(fields.schedule ? { tz: "UTC" } : { timeout: 86_400 }),
    ...fields,
  };
}

/** The same check, as a read-only key gets it. */
export function readOnly(check: ReturnType<typeof listedCheck>) {
  const half = check.uuid.replaceAll("-", "").slice(0, 16);
  return { ...check, uuid: undefined, ping_url: undefined, unique_key: createHash("sha1").update(half).digest("hex") };
}
