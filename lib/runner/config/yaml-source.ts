import { readFileSync } from "node:fs";
import { LineCounter, isAlias, isMap, isNode, isScalar, isSeq, parseDocument, visit, type Document } from "yaml";
import { causeOf } from "@/lib/runner/system/cause-of";

export interface YamlSource {
  value: unknown;
  /** An error that names the file, the line of the setting at `path`, and the cause. */
  errorAt(path: readonly PropertyKey[], cause: string): Error;
}

export function readYaml(file: string): YamlSource {
  const lines = new LineCounter();
  const document = parseDocument(readText(file), { lineCounter: lines, merge: true, prettyErrors: false });
  const errorAtOffset = (offset: number, cause: string): Error =>
    new Error(`${file}, line ${lines.linePos(offset).line}: ${cause}`);

  // A warning is an unknown tag, which would turn `run: !true` into an empty command.
  const [flaw] = [...document.errors, ...document.warnings];
  if (flaw) throw errorAtOffset(flaw.pos[0], flaw.message);
  visit(document, {
    Pair(_, { key }): void {
      if (isMap(key) || isSeq(key))
        throw errorAtOffset(key.range?.[0] ?? 0, "A list or a map cannot be a name. Put the name in quotes.");
    },
    Alias(_, alias): void {
      if (!alias.resolve(document)) throw errorAtOffset(alias.range?.[0] ?? 0, `*${alias.source} has no anchor.`);
    },
  });

  try {
    return {
      value: document.toJS(),
      errorAt: (path, cause) =>
        errorAtOffset(offsetOf(document, path), path.length ? `${path.map(String).join(".")}: ${cause}` : cause),
    };
  } catch (error) {
    throw new Error(`${file}: ${causeOf(error)}`, { cause: error });
  }
}

function readText(file: string): string {
  try {
    const bytes = readFileSync(file);
    const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8";
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    const known: Record<string, string> = {
      ENOENT: "There is no such file. Run this in the job's folder, or give --config FILE.",
      EISDIR: "This is a folder. Give the resumegate.yaml in it.",
      ERR_ENCODING_INVALID_ENCODED_DATA: "This file is not UTF-8. Save it as UTF-8.",
    };
    const cause = known[(error as NodeJS.ErrnoException).code ?? ""] ?? causeOf(error);
    throw new Error(`${file}: ${cause}`, { cause: error });
  }
}

/** Where the setting starts; for one that is missing, where the nearest one around it does. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === String(step)) : null;
    const start = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
    node = pair ? pair.value : start;
  }
  return offset;
}
