import type { Connector } from "@/lib/core/sources/connector";
import * as registry from "./registry";

export const CONNECTORS: Connector[] = Object.values(registry);

/** The values of `resume.via` that connectors add. */
export const SOURCE_WAYS = CONNECTORS.filter(({ resume }) => resume).map(({ kind }) => kind);

/** Those of them whose orders a host waits for. */
export const SOURCE_HOST_WAYS = CONNECTORS.filter(({ resume }) => resume && !resume.prepare).map(({ kind }) => kind);
