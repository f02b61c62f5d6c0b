/** Attaches two.txt in a page that answers with the first of `views`, and with the next when an animation ends. */
export async function attachShowing(chat, ...views) {
  await chat.page.evaluate((htmls) => {
    const input = document.querySelector('input');
    const row = document.querySelector('#attachments');
    input.onchange = async () => {
      const [{ name }] = input.files;
      input.value = '';
      for (const [at, html] of htmls.entries()) {
        if (at > 0) await document.body.animate([], 400).finished;
        row.innerHTML = html.replace('NAME', name);
      }
    };
  }, views);
  await chat.search('two');
  await chat.press('Alt+Enter');
}
