/** What a check's exit code says. An uncaught error exits with 1, so it is never taken for an answer. */
export const [FOUND, CANNOT_TELL, ABSENT] = [0, 1, 3];

/**
 * The last line that a check prints is shown beside its finding.
 * @param {number} code
 * @param {unknown} words
 * @returns {never}
 */
export function answer(code, words) {
  console.log(words instanceof Error ? words.message : words);
  return process.exit(code);
}
