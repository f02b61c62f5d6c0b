/** Goes through both steps of Save as Set, typing these into its boxes. */
export async function confirmSet({ page }, name = '', instructions = '') {
  for (const [step, keys] of [name, instructions].entries()) {
    await page.locator('.quick-input-widget', { hasText: `Save as Set (${step + 1}/2)` }).waitFor();
    await page.keyboard.type(`${keys}\n`);
  }
}
