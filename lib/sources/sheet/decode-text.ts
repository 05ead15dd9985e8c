import { refuse } from "./rows";

const SAVE_AS = 'Save it as "CSV UTF-8" and import that.';

const WORKBOOK_SIGNATURES = [
  [0x50, 0x4b, 0x03, 0x04],
  [0xd0, 0xcf, 0x11, 0xe0],
];

function decodeUtf8(bytes: Uint8Array): string | null {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}

export function decodeText(bytes: Uint8Array): string {
  if (WORKBOOK_SIGNATURES.some((signature) => signature.every((byte, index) => bytes[index] === byte))) {
    refuse(`This is a workbook (xlsx, xls or ods) or a zip file, which cannot be imported. ${SAVE_AS}`);
  }
  const text = decodeUtf8(bytes);
  // ISO-2022-JP passes for UTF-8, but for this escape.
  if (text === null || text.includes("\x1b$B")) {
    refuse(`This file is not UTF-8 text; it may be Shift_JIS or UTF-16. ${SAVE_AS}`);
  }
  const nul = text.indexOf("\0");
  if (nul < 0) return text;
  const line = text.slice(0, nul).split("\n").length;
  return refuse(`This has a NUL character; the file may be UTF-16, or damaged. ${SAVE_AS}`, `Line ${line}`);
}
