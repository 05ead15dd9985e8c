// Apart from the parser, so that a command which only writes a line does not load it.

/** The shells that the parser understands, and that read single quotes as `quote` writes them. */
export const POSIX_SHELL = /(^|\/)(a|ba|da|k|mk|z)?sh$/;

export function quote(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}
