/**
 * @param {string} text
 * @returns {string}
 */
function escaped(text) {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * @param {string} title Plain text.
 * @param {string} body HTML.
 * @returns {string}
 */
function page(title, body) {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)} · Example chat</title>
<style>
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
  main { max-width: 40rem; margin: 3rem auto; padding: 0 1rem }
  li { margin: 0.75rem 0; overflow-wrap: anywhere }
  time { display: block; font-size: 0.8rem }
</style>
<main><p>Example chat</p><h1>${escaped(title)}</h1>${body}</main>
</html>`;
}

/**
 * @param {string[]} channels
 * @returns {string}
 */
export function channelsPage(channels) {
  const links = channels.map(
    (channel) => `<li><a href="/channels/${escaped(encodeURIComponent(channel))}">#${escaped(channel)}</a></li>`,
  );
  return page("Channels", links.length ? `<ul>${links.join("")}</ul>` : "<p>No channel is in use yet.</p>");
}

/**
 * @param {string} channel
 * @param {import("./history.mjs").Message[]} messages
 * @returns {string}
 */
export function historyPage(channel, messages) {
  const count = messages.length === 1 ? "1 message" : `${messages.length || "no"} messages`;
  const items = messages.map((message) => `<li><time>${escaped(message.at)}</time>${escaped(message.text)}</li>`);
  return page(`#${channel}`, `<p>This is the whole history. It has <b>${count}</b>.</p><ol>${items.join("")}</ol>`);
}

/**
 * @param {string} channel
 * @returns {string}
 */
export function unreadablePage(channel) {
  return page(`#${channel}`, "<p><b>The history cannot be read right now.</b> It may or may not hold messages.</p>");
}
