import type { Locator, Page } from "@playwright/test";
import { button, expect } from "./browser";

/** Counts from the page's next load, so the test needs `ownTab`. */
export async function countClicks(page: Page): Promise<() => number> {
  let clicks = 0;
  await page.exposeFunction("countClick", () => clicks++);
  await page.addInitScript("addEventListener('pointerdown', () => countClick(), true)");
  return () => clicks;
}

export function planSteps(page: Page): Locator {
  return page.getByRole("region", { name: "Steps", exact: true }).getByRole("listitem");
}

export function sharedQuestions(page: Page): Locator {
  return page.locator("[data-item] [type=checkbox]");
}

/** Ticks each question, and sees that the button stays locked until the last. Then follows it to the plan's page. */
export async function confirmPlan(page: Page, action = "Start the plan"): Promise<void> {
  await expect(sharedQuestions(page).first()).toBeEnabled();
  for (const question of await sharedQuestions(page).all()) {
    await expect(button(page, action)).toBeDisabled();
    await question.check();
  }
  await button(page, action).click();
  await expect(planProgress(page)).toBeVisible();
}

export function planProgress(page: Page): Locator {
  return page.getByTestId("progress");
}
