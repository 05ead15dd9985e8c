export interface Peer {
  /** The page that lists its checks. */
  list: string;
  cookie: string;
  origin: string;
  pingPaths: string[];
}

/** A Healthchecks that is already running. Every check in the list will be pinged, so it must be a throwaway project. */
export async function findPeer(list: string, cookie: string): Promise<Peer> {
  const reply = await fetch(list, { headers: { cookie }, redirect: "manual" });
  const codes = [...(await reply.text()).matchAll(/<tr id="([0-9a-f-]{36})"/g)].map(([, code]) => code);
  if (codes.length === 0)
    throw new Error(`${list} answered ${reply.status} and listed no checks. Is BENCH_PEER_COOKIE signed in there?`);
  return { list, cookie, origin: new URL(list).origin, pingPaths: codes.map((code) => `/ping/${code}`) };
}
