import { createHash } from "node:crypto";
import { closeSync, fdatasyncSync, openSync, readSync, writeFileSync, writeSync } from "node:fs";
import { ifThere, syncFolderOf } from "@/lib/runner/system/files";

// A Bloom filter in a file of at most 512 KB. It never denies a name that it was given. Of other names it wrongly admits
// one in a thousand once it has 250,000. All of a name's bits are in one block, so that a look is one small read.

const BLOCKS = 8192;
const BLOCK_BYTES = 64;
const BITS_OF_A_NAME = 8;

/** The name's block as it is stored, and as it would be with the name in it. */
function blockOf(descriptor: number, name: string): { position: number; stored: Buffer; withName: Buffer } {
  const hash = createHash("sha256").update(name).digest();
  const position = (hash.readUInt32BE(28) % BLOCKS) * BLOCK_BYTES;
  const stored = Buffer.alloc(BLOCK_BYTES);
  readSync(descriptor, stored, 0, BLOCK_BYTES, position);
  const withName = Buffer.from(stored);
  for (let index = 0; index < BITS_OF_A_NAME; index++) {
    const bit = hash.readUInt16BE(index * 2) % (BLOCK_BYTES * 8);
    withName.writeUInt8(withName.readUInt8(bit >> 3) | (1 << (bit & 7)), bit >> 3);
  }
  return { position, stored, withName };
}

export function createFilter(file: string): void {
  writeFileSync(file, "", { flag: "a", mode: 0o600, flush: true });
  syncFolderOf(file);
}

/** Returns once they are on disk. A filter that has been lost stays lost, because a new one would deny the earlier names. */
export function addToFilter(file: string, names: string[]): void {
  const descriptor = ifThere(() => openSync(file, "r+"));
  if (descriptor === null) return;
  try {
    for (const name of names) {
      const { position, withName } = blockOf(descriptor, name);
      writeSync(descriptor, withName, 0, BLOCK_BYTES, position);
    }
    fdatasyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** True also where the filter has been lost. */
export function mayBeInFilter(file: string, name: string): boolean {
  const descriptor = ifThere(() => openSync(file, "r"));
  if (descriptor === null) return true;
  try {
    const { stored, withName } = blockOf(descriptor, name);
    return stored.equals(withName);
  } finally {
    closeSync(descriptor);
  }
}
