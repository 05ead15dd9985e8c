import { type BlockList, isIP } from "node:net";

/** Without the port that some proxies add, and with IPv4 written as IPv4. */
function bare(hop: string): string {
  const address = /^\[(.*)\](?::\d+)?$/.exec(hop)?.[1] ?? hop.replace(/^([\d.]+):\d+$/, "$1");
  return address.replace(/%.*/, "").replace(/^::ffff:(?=\d+\.)/i, "");
}

/** One subscriber has a whole /64, so it counts as one address. */
function networkOf(ipv6: string): string {
  const halves = new URL(`http://[${ipv6}]`).hostname.slice(1, -1).split("::");
  const [head = [], tail = []] = halves.map((half) => half.split(":").filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill("0"), ...tail];
  return `${groups.slice(0, 4).join(":")}::/64`;
}

/** Who is asking. Anyone can write X-Forwarded-For, so it is read from the right, only as far as our own proxies wrote it. */
export function clientAddress(peer: string, forwardedFor: string, trustedProxies: BlockList): string {
  let address = bare(peer);
  for (const hop of forwardedFor.split(",").reverse()) {
    const named = bare(hop.trim());
    if (!isIP(named) || !trustedProxies.check(address, isIP(address) === 6 ? "ipv6" : "ipv4")) break;
    address = named;
  }
  return isIP(address) === 6 ? networkOf(address) : address;
}
