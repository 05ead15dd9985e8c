import { connectAssistant, newAssistant } from "./support/assistant";
import {
  button,
  expect,
  expectAccessible,
  serverForThisFile,
  signInAs,
  test,
  throughDialog,
  visit,
} from "./support/browser";
import { answer, checklistItem, MESSAGE_LOST, PERIOD, report, savedNotNotified } from "./support/browser-decision";

const server = serverForThisFile();

test("an admin connects the official client from Settings, and its finding appears beside the question", async ({
  page,
}) => {
  await signInAs(page, server, "admin");
  const url = await savedNotNotified(server, "invoices");
  await visit(page, `${server.url}/settings`);
  await button(page, "Make a token").click();
  await page.getByLabel("Token name").fill("Night helper");
  await page.getByLabel("Kind").selectOption("AI assistant");
  await page.getByLabel("Jobs", { exact: true }).fill("invoices");
  await button(page, "Make the token").click();
  const settings = await page
    .getByRole("group", { name: /settings as JSON/ })
    .locator("pre")
    .innerText();
  const { url: address, headers } = JSON.parse(settings).mcpServers.resumegate;
  expect(address).toBe(`${server.url}/mcp`);
  const { data } = await connectAssistant(address, headers.Authorization.replace("Bearer ", ""));

  await visit(page, url);
  const question = checklistItem(page, "not_running");
  await button(question, "Add a note").click();
  await page.keyboard.type("half a thou");
  const [{ job, period }] = (await data("list_stops")).stops;
  const { version, questions } = await data("read_stop", { job, period });
  await expect(question).toContainText(questions.items[0].question);
  const text = "No <b>process</b> is left. See https://other.example/";
  await data("attach_finding", { job, period, version, item: "not_running", text });
  await data("attach_finding", { job, period, version, item: "done:notify", text: "Message 17 is in the channel." });

  const findings = question.getByRole("group", { name: "Findings from AI assistants" });
  await expect(findings).toContainText(/AI assistant.*Night helper · .*\d\d:\d\d/);
  await expect(findings).toContainText(text);
  await expect(findings.getByRole("link")).toHaveCount(0);
  await expect(checklistItem(page, "done:notify")).toContainText("Night helper: Message 17 is in the channel.");
  await page.keyboard.type("ght");
  await expect(question.getByRole("textbox")).toHaveValue("half a thought");
  await expect(page.getByText("0 of 4 answered")).toBeVisible();
  const history = page.getByRole("region", { name: "Who did what" });
  await expect(history).toContainText(/Night helper attached a finding AI assistant.*Has every earlier run.*No <b>/);
  await expectAccessible(page);

  await report(server, job, { input: { rows: 3 } });
  await expect(findings).toContainText("The facts have changed since");
  await throughDialog(button(findings, "Erase"));
  await expect(page.getByText("is left")).toHaveCount(0);
  await visit(page, `${server.url}/audit`);
  await expect(page.getByRole("row", { name: /Message 17/ })).toContainText("attached a finding AI assistant");
});

test("a finding holds no resume up, and stays once its question is gone", async ({ page }) => {
  await signInAs(page, server, "responder");
  await visit(page, await savedNotNotified(server, "reminders"));
  await answer(page, MESSAGE_LOST);
  await button(page, "Resume from notify").click();
  const { attach } = await newAssistant(server);
  await attach({ job: "reminders", period: PERIOD }, "done:notify", "The channel is empty.");
  await expect(checklistItem(page, "done:notify")).toContainText("The channel is empty.");
  await button(page, "Request resume from notify").click();
  await expect(page.getByRole("dialog").getByText(/^Requested by/)).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("region", { name: "Findings from AI assistants" })).toContainText(
    /no longer asked: Did “notify” reach.*The channel is empty/,
  );
});
