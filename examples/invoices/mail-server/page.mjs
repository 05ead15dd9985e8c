/**
 * @param {string} text
 * @returns {string}
 */
function escaped(text) {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
function counted(count, noun) {
  return count === 1 ? `1 ${noun}` : `${count || "no"} ${noun}s`;
}

/**
 * The newest mail comes first, because after a stop that is the one in doubt.
 * @param {import("./mailbox.mjs").Mail[]} mails All that the server holds, oldest first.
 * @param {string} search A part of an address, or nothing.
 * @returns {string}
 */
export function mailPage(mails, search) {
  const duplicates = mails.length - new Set(mails.map(({ to, subject }) => `${to}\n${subject}`)).size;
  const shown = mails.filter(({ to }) => to.toLowerCase().includes(search.toLowerCase())).reverse();
  const entries = shown.map(
    ({ at, to, subject, message }) =>
      `<li><details><summary><b>${escaped(to)}</b> ${escaped(subject)} <time>${escaped(at)}</time></summary>` +
      `<pre>${escaped(message)}</pre></details></li>`,
  );

  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Example mail server</title>
<style>
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
  main { max-width: 46rem; margin: 3rem auto; padding: 0 1rem; overflow-wrap: anywhere }
  input, button { font: inherit }
  ul { padding: 0; list-style: none }
  li { padding: 0.5rem 0; border-top: 1px solid #8886 }
  summary { cursor: pointer }
  b { margin-right: 0.25rem }
  time { display: block; font-size: 0.8rem }
  pre { white-space: pre-wrap }
</style>
<main>
<h1>Example mail server</h1>
<p>It holds <strong>${counted(mails.length, "mail")}</strong>, and <strong>${counted(duplicates, "duplicate")}</strong>.</p>
<form><label>Sent to <input type="search" name="to" value="${escaped(search)}"></label> <button>Search</button></form>
<p>${search ? `The search found ${counted(shown.length, "mail")}.` : "The newest comes first."}</p>
<ul>${entries.join("")}</ul>
</main>
</html>`;
}
