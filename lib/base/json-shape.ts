import { invalid } from "./invalid";
import type { Statement } from "./statement";

const [QUOTE, BACKSLASH, COLON, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\:[]{}');

const MOST_LEVELS = 64;
const MOST_FIELDS = 10_000;
/** A body of the smallest effects has 310,000. Five times as many empty ones would take most of a second to build. */
const MOST_CONTAINERS = 350_000;

/** Which limit a JSON text is over. It looks at the bytes, so that nothing is built from a text that will be refused. */
export function shapeFault(json: Buffer): Statement | null {
  const outerFields: number[] = [];
  let [fields, containers] = [0, 0];
  let inString = false;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) inString = !inString;
    else if (inString) at += byte === BACKSLASH ? 1 : 0;
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) fields = outerFields.pop() ?? 0;
    else if (byte === COLON && ++fields > MOST_FIELDS) return invalid("tooManyFields", { most: MOST_FIELDS });
    else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (outerFields.push(fields) > MOST_LEVELS) return invalid("tooDeep", { most: MOST_LEVELS });
      if (++containers > MOST_CONTAINERS) return invalid("tooManyContainers", { most: MOST_CONTAINERS });
      fields = 0;
    }
  }
  return null;
}
