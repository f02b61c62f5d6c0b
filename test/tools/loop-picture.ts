// The README's picture: one small bug, carried through the loop in the real programs. Only the replies are scripted.
import { committed } from '../rig/files';

/** What the Chrome Web Store takes as a screenshot. */
const PICTURE = { width: 1280, height: 800 };
const PANEL = { width: 620, height: 356 };
/** A window is taller than its panel, so that the picker has room above the chat box. */
const WINDOW_HEIGHT = 520;
const MARGIN_BELOW_CHAT_BOX = 21;

const SHOP = {
  'README.md': '# Shop\n\nA cart, coupons and a checkout.\n',
  'src/cart.py':
    'from .coupons import apply_discount\n\n\ndef total(cart):\n    amount = sum(item.price for item in cart.items)\n    return apply_discount(amount, cart.coupon)\n',
  'src/checkout.py':
    'from .cart import total\nfrom .coupons import apply_discount\nfrom .payments import charge\n\n\ndef check_out(cart, card):\n    amount = total(cart)\n    amount = apply_discount(amount, cart.coupon)\n    return charge(card, amount)\n\n\ndef refund(order, card):\n    if order.is_refunded:\n        raise ValueError("This order was already refunded")\n    order.is_refunded = True\n    return charge(card, -order.amount)\n',
  'src/coupons.py':
    'def apply_discount(amount, coupon):\n    return amount * (1 - coupon.rate) if coupon else amount\n',
  'src/payments.py': 'def charge(card, amount):\n    return card.pay(round(amount, 2))\n',
  'src/stock.py': 'def reserve(item):\n    item.stock -= 1\n',
};

const REQUESTS = `\`total()\` applies it only once. Show me the rest:

\`\`\`text
@src/checkout.py
@src/coupons.py
\`\`\``;

const EDIT = `\`check_out()\` applies it again.

\`\`\`text
src/checkout.py
<<<<<<< SEARCH
    amount = total(cart)
    amount = apply_discount(amount, cart.coupon)
=======
    amount = total(cart)
>>>>>>> REPLACE
\`\`\``;

/** Leaves room below the last reply, which the picker would otherwise cover. */
const CHAT_STYLE = '#conversation { padding-bottom: 100px; } article.user { margin-bottom: 60px; }';

/** Lets the chat box grow until the patch shows. */
const FOLLOW_UP_STYLE =
  "#conversation { visibility: hidden; } #app [contenteditable='true'] { max-height: 233px; }";

const STYLE = `
  body { display: grid; grid-template-columns: repeat(2, ${PANEL.width}px); place-content: space-evenly;
         height: 100vh; margin: 0; background: #eef1f6; color: #1b1b1f; font: 19px/34px system-ui, sans-serif; }
  figure { margin: 0; }
  b { margin-right: 8px; color: #2456d6; }
  img { display: block; border-radius: 8px; outline: 1px solid #c9ced8; }`;

async function sideBySide(browser, steps) {
  const figures = steps.map(
    ({ title, caption, png }, index) =>
      `<figure><figcaption><b>${index + 1}. ${title}</b>${caption}</figcaption>` +
      `<img src="data:image/png;base64,${png.toString('base64')}"></figure>`,
  );
  const page = await browser.context.newPage();
  await page.setViewportSize(PICTURE);
  await page.setContent(`<style>${STYLE}</style>${figures.join('')}`);
  return page.screenshot().finally(() => page.close());
}

export async function loopPicture(editor, browser) {
  const steps = [];
  async function step(title, caption, page, clip?) {
    steps.push({ title, caption, png: await page.screenshot({ animations: 'disabled', clip }) });
  }
  const code = await editor.open(committed(SHOP, 'shop'));
  await code.clearNotifications();
  const chat = await browser.open('https://chatgpt.com/');
  await chat.page.setViewportSize({ ...PANEL, height: WINDOW_HEIGHT });
  const bottom = { x: 0, y: WINDOW_HEIGHT - MARGIN_BELOW_CHAT_BOX - PANEL.height, ...PANEL };

  await chat.page.addStyleTag({ content: CHAT_STYLE });

  async function pickAndSend() {
    await chat.press('Enter');
    await chat.closed();
    await chat.press('Enter');
    await chat.hasChips();
  }

  await chat.search('find:Why is the discount applied twice?');
  await chat.shows('.size', 'tokens');
  await step('Pick', 'code with @, without leaving the chat', chat.page, bottom);
  await pickAndSend();

  await chat.reply(REQUESTS);
  await chat.search('asked');
  await chat.shows('.row', /^Asked for.*tokens/);
  await step('The model asks', 'for more, and @asked adds it', chat.page, bottom);
  await pickAndSend();

  await chat.reply(EDIT);
  await chat.type('@apply');
  await chat.shows('.row', 'Review in VS Code');
  await chat.press('Enter');
  const acceptAll = code.page.locator('.editor-actions .action-label', { hasText: 'Accept All' });
  await acceptAll.waitFor();
  await code.command('View: Close Primary Side Bar');
  const activityBarWidth = (await code.page.locator('.part.activitybar').boundingBox()).width;
  await code.page.setViewportSize({ width: PANEL.width + activityBarWidth, height: WINDOW_HEIGHT });
  await code.page.locator('.multiDiffEditor .line-delete:visible').first().waitFor();
  await code.page.waitForFunction(
    (width) => document.querySelector('.part.editor').clientWidth <= width,
    PANEL.width,
  );
  const { x, y } = await code.page.locator('.part.editor').boundingBox();
  await step('Review', 'the reply’s edits in VS Code, with @apply', code.page, { x, y, ...PANEL });

  await acceptAll.click();
  await code.notification('Applied');
  await chat.page.bringToFront();
  await chat.type('Done. Is anything else wrong? ');
  await chat.pick('since');
  await chat.shows('.chip', 'Since');
  await chat.page.addStyleTag({ content: FOLLOW_UP_STYLE });
  await chat.page.evaluate(
    'new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))',
  );
  await step('Follow up', 'with @since, which sends what is new', chat.page, bottom);

  await chat.page.close();
  await code.quit();
  return sideBySide(browser, steps);
}
