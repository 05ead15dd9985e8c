const WORDS = {
  en: {
    name: "Example chat",
    channels: "Channels",
    noChannel: "No channel is in use yet.",
    /** @type {(count: number) => string} */
    history: (count) =>
      `This is the whole history. It has <b>${count === 1 ? "1 message" : `${count || "no"} messages`}</b>.`,
    unreadable: "<b>The history cannot be read right now.</b> It may or may not hold messages.",
  },
  ja: {
    name: "サンプルのチャット",
    channels: "チャンネル",
    noChannel: "使われているチャンネルはまだありません。",
    /** @type {(count: number) => string} */
    history: (count) => `これが履歴のすべてです。メッセージは<b>${count}件</b>です。`,
    unreadable: "<b>現在、履歴を読めません。</b>メッセージがあるかどうかは分かりません。",
  },
};

/** @typedef {keyof typeof WORDS} Language */

/**
 * @param {string} text
 * @returns {string}
 */
function escaped(text) {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * @param {Language} language
 * @param {string} title Plain text.
 * @param {string} body HTML.
 * @returns {string}
 */
function page(language, title, body) {
  const { name } = WORDS[language];
  return `<!doctype html>
<html lang="${language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)} · ${name}</title>
<style>
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
  main { max-width: 40rem; margin: 3rem auto; padding: 0 1rem }
  li { margin: 0.75rem 0; overflow-wrap: anywhere }
  time { display: block; font-size: 0.8rem }
</style>
<main><p>${name}</p><h1>${escaped(title)}</h1>${body}</main>
</html>`;
}

/**
 * @param {Language} language
 * @param {string[]} channels
 * @returns {string}
 */
export function channelsPage(language, channels) {
  const words = WORDS[language];
  const links = channels.map(
    (channel) => `<li><a href="/channels/${escaped(encodeURIComponent(channel))}">#${escaped(channel)}</a></li>`,
  );
  return page(language, words.channels, links.length ? `<ul>${links.join("")}</ul>` : `<p>${words.noChannel}</p>`);
}

/**
 * @param {Language} language
 * @param {string} channel
 * @param {import("./history.mjs").Message[]} messages
 * @returns {string}
 */
export function historyPage(language, channel, messages) {
  const items = messages.map((message) => `<li><time>${escaped(message.at)}</time>${escaped(message.text)}</li>`);
  return page(language, `#${channel}`, `<p>${WORDS[language].history(messages.length)}</p><ol>${items.join("")}</ol>`);
}

/**
 * @param {Language} language
 * @param {string} channel
 * @returns {string}
 */
export function unreadablePage(language, channel) {
  return page(language, `#${channel}`, `<p>${WORDS[language].unreadable}</p>`);
}
