import { BlockList, isIP } from "node:net";

const LINK_LOCAL = new BlockList();
LINK_LOCAL.addSubnet("169.254.0.0", 16);
LINK_LOCAL.addSubnet("fe80::", 10, "ipv6");
// Not link-local by its range, but it is where EC2 serves the same credentials over IPv6.
LINK_LOCAL.addAddress("fd00:ec2::254", "ipv6");

/** Where a cloud host hands out its own credentials. `host` is as in a URL; a name is judged once it is resolved. */
export function isLinkLocal(host: string): boolean {
  const address = host.replace(/^\[|\]$/g, "");
  const family = isIP(address);
  return family !== 0 && LINK_LOCAL.check(address, family === 6 ? "ipv6" : "ipv4");
}
