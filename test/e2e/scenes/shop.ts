// A project that the user does not know, in TypeScript and Python, with tests and docs that use the same words.
import { committed, git, writeFiles } from '../../rig/files';
import { TOKEN } from '../../rig/token';
import { clientFor, editorFor, shared, thisFile } from './lifetime';

const filler = (name) => Array.from({ length: 14 }, (_, at) => `  const ${name}${at} = ${at};\n`).join('');

export const root = committed(
  {
    '.gitignore': 'private/\n',
    '.env': 'QUOKKA=discount\n',
    'tsconfig.json': JSON.stringify({
      compilerOptions: { module: 'commonjs', baseUrl: '.', paths: { money: ['src/util/cents.ts'] } },
    }),
    'docs/discounts.md': `# Discounts\n\n${'Call applyDiscount to take a coupon off the total.\n'.repeat(8)}`,
    'a-test/price.test.ts': "import { applyDiscount } from '../src/price';\n\napplyDiscount(1, 'a');\n",
    'src/util/cents.ts': 'export function toCents(amount: number) {\n  return Math.round(amount * 100);\n}\n',
    'src/price.ts': `import { toCents } from 'money';\nimport { rateOf } from './coupons';\n\nexport function applyDiscount(total: number, coupon: string) {\n${filler('a')}  return toCents(total * rateOf(coupon));\n}\n\nexport function unrelated() {\n  return 0;\n}\n`,
    'src/coupons.ts': `export function rateOf(coupon: string) {\n  const token = '${TOKEN}';\n  return coupon === token ? 0.5 : 1;\n}\n`,
    'src/checkout.ts': `import { applyDiscount } from './price';\n\nexport function checkOut() {\n${filler('b')}  return applyDiscount(10, 'none');\n}\n`,
    'src/legacy.ts':
      'export function old(cart: { applyDiscount: () => void }) {\n  cart.applyDiscount();\n}\n',
    'server/__init__.py': '',
    'server/app.py':
      'import json\nfrom . import invoice\nfrom .mail import send\n\n\ndef handle(order):\n    send(invoice.render_invoice(order))\n',
    'server/invoice.py':
      'def render_invoice(order):\n    return order["lines"][0]\n\n\ndef void(order):\n    return None\n',
    'server/mail.py': 'def send(text):\n    print(text)\n',
    'server/tests/test_app.py': 'from server.app import handle\n\n\ndef test_handle():\n    handle({})\n',
  },
  'shop',
);

writeFiles(root, { 'private/notes.ts': 'export function applyDiscount() {\n  return "quokka";\n}\n' });

export const TRACE = `Traceback (most recent call last):
  File "/usr/lib/python3.12/threading.py", line 1010, in run
    self._target(*self._args)
  File "/srv/live/server/app.py", line 7, in handle
    send(invoice.render_invoice(order))
  File "/srv/live/server/invoice.py", line 2, in render_invoice
    return order["lines"][0]
IndexError: list index out of range
`;

export const sharedWindow = shared(async () => {
  const editor = await editorFor(thisFile, { settings: { 'git.enabled': false } });
  const code = await editor.open(root);
  return { editor, code, client: await clientFor(thisFile, code) };
});

export async function shop(t) {
  t.after(() => {
    git(root, 'checkout', '--force', 'main');
    git(root, 'clean', '-fd');
  });
  const window = await sharedWindow();
  const paths = async (query) => (await window.client.search(query)).map(({ path }) => path);
  return { ...window, paths };
}
