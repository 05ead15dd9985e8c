import { lookup } from "node:dns";
import { BlockList, isIP, type LookupFunction } from "node:net";
import { channelError } from "@/lib/i18n/en/channel-errors";

const ADDRESSES = new BlockList();
ADDRESSES.addSubnet("169.254.0.0", 16);
ADDRESSES.addSubnet("fe80::", 10, "ipv6");
// Not link-local by its range, but it is where EC2 serves the same credentials over IPv6.
ADDRESSES.addAddress("fd00:ec2::254", "ipv6");

/** Where a cloud host hands out its own credentials. `host` is as in a URL; a name is judged once it is resolved. */
export function isLinkLocal(host: string): boolean {
  const address = host.replace(/^\[|\]$/g, "");
  const family = isIP(address);
  return family !== 0 && ADDRESSES.check(address, family === 6 ? "ipv6" : "ipv4");
}

export const LINK_LOCAL = channelError("linkLocal");

/** Checks the very addresses that the socket will use, so that a name cannot resolve one way for us and another for it. */
export const guardedLookup: LookupFunction = (host, options, done) =>
  lookup(host, options, (error, found, family) => {
    const addresses = typeof found === "string" ? [found] : (found ?? []).map(({ address }) => address);
    done(error ?? (addresses.some(isLinkLocal) ? new Error(LINK_LOCAL.text) : null), found, family);
  });
