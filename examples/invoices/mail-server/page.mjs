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
 * @param {{mails: number, duplicates: number, found: number}} counts
 * @returns {Record<"en" | "ja", Record<"name" | "holds" | "to" | "search" | "found" | "order", string>>}
 */
function wordsFor({ mails, duplicates, found }) {
  return {
    en: {
      name: "Example mail server",
      holds: `It holds <strong>${counted(mails, "mail")}</strong>, and <strong>${counted(duplicates, "duplicate")}</strong>.`,
      to: "Sent to",
      search: "Search",
      found: `The search found ${counted(found, "mail")}.`,
      order: "The newest comes first.",
    },
    ja: {
      name: "サンプルのメールサーバー",
      holds: `メールは<strong>${mails}通</strong>、そのうち重複は<strong>${duplicates}通</strong>です。`,
      to: "宛先",
      search: "検索",
      found: `${found}通が見つかりました。`,
      order: "新しい順に並んでいます。",
    },
  };
}

/**
 * The newest mail comes first, because after a stop that is the one in doubt.
 * @param {import("./mailbox.mjs").Mail[]} mails All that the server holds, oldest first.
 * @param {string} search A part of an address, or nothing.
 * @param {"en" | "ja"} language
 * @returns {string}
 */
export function mailPage(mails, search, language) {
  const duplicates = mails.length - new Set(mails.map(({ to, subject }) => `${to}\n${subject}`)).size;
  const shown = mails.filter(({ to }) => to.toLowerCase().includes(search.toLowerCase())).reverse();
  const entries = shown.map(
    ({ at, to, subject, message }) =>
      `<li><details><summary><b>${escaped(to)}</b> ${escaped(subject)} <time>${escaped(at)}</time></summary>` +
      `<pre>${escaped(message)}</pre></details></li>`,
  );
  const words = wordsFor({ mails: mails.length, duplicates, found: shown.length })[language];

  return `<!doctype html>
<html lang="${language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${words.name}</title>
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
<h1>${words.name}</h1>
<p>${words.holds}</p>
<form><label>${words.to} <input type="search" name="to" value="${escaped(search)}"></label> <button>${words.search}</button></form>
<p>${search ? words.found : words.order}</p>
<ul>${entries.join("")}</ul>
</main>
</html>`;
}
