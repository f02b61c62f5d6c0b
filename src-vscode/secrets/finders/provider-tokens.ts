import { escapeRegExp } from '../../../src-shared/text';
import { matchAt, type Cue } from '../cue';
import { isExample } from '../values';

/**
 * Each provider's prefixes, and the shape of what follows: `ghp_` and thirty letters or digits is a token,
 * `ghp_config` is not. `x{9}x*` stands for `x{9,}`, which would take stack for each character.
 */
const PROVIDERS: [kind: string, prefixes: string, rest: RegExp][] = [
  ['AWS access key', 'AKIA ASIA', /[A-Z\d]{16}(?![\w+/=])/],
  ['GitHub token', 'ghp_ gho_ ghu_ ghs_ ghr_', /[A-Za-z\d]{30}\w*/],
  ['GitHub token', 'github_pat_', /\w{40}\w*/],
  ['GitLab token', 'glpat- glptt- glrt- gldt-', /[\w-]{20}(?:[\w.-]*\w)?/],
  ['Slack token', 'xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-', /\d[\w-]{16}[\w-]*/],
  ['Stripe key', 'sk_live_ sk_test_ rk_live_ rk_test_ whsec_', /[A-Za-z\d]{20}\w*/],
  ['Anthropic key', 'sk-ant-', /[\w-]{24}[\w-]*/],
  ['OpenAI key', 'sk-', /(?:(?:proj|svcacct|admin|or-v1)-[\w-]{24}|[A-Za-z\d]{32})[\w-]*/],
  ['Google API key', 'AIza', /[\w-]{35}(?![\w+/=-])/],
  ['Google OAuth secret', 'GOCSPX- ya29.', /[\w.-]{24}[\w-]*/],
  ['npm token', 'npm_', /[A-Za-z\d]{36}\b/],
  ['PyPI token', 'pypi-Ag', /[\w-]{40}[\w-]*/],
  ['Hugging Face token', 'hf_', /[A-Za-z\d]{34,40}\b/],
  ['Groq key', 'gsk_', /[A-Za-z\d]{48,56}\b/],
  ['SendGrid key', 'SG.', /[\w-]{22}\.[\w-]{43}/],
  ['Shopify token', 'shpat_ shpca_ shppa_ shpss_', /[a-f\d]{32}\b/],
  ['DigitalOcean token', 'dop_v1_ doo_v1_ dor_v1_', /[a-f\d]{64}\b/],
  ['Docker token', 'dckr_pat_', /[\w-]{24}[\w-]*/],
  ['Vault token', 'hvs.', /[A-Za-z\d]{20}[\w-]*/],
  ['JSON web token', 'eyJ', /[\w-]{10,4096}\.eyJ[\w-]{4,16384}\.[\w-]{16}[\w-]*/],
];

/** What may stand right before a token: `\n` written out, `%3D`, a terminal colour, or a diff's minus. */
const ESCAPE_OR_MINUS = String.raw`\\[nrt]|%[\dA-F]{2}|\[[\d;]{1,12}m|(?:^|\W)-`;
/** The `sk-` of `"sk-`, not of `task-`. */
const WORD_START = String.raw`(?:(?<![\w-])|(?<=${ESCAPE_OR_MINUS}))`;

function tokenCue(kind: string, prefix: string, rest: RegExp): Cue {
  const shape = new RegExp(WORD_START + escapeRegExp(prefix) + rest.source, 'y');
  return {
    text: prefix,
    find(text, start, found) {
      const token = matchAt(shape, text, start)?.[0];
      if (token === undefined) return;
      // In `API_KEY=ghp_…` the name has claimed the token already, with a vaguer kind.
      for (const named of found.slice(-4)) {
        if (named.start === start) named.kind = kind;
      }
      const end = start + token.length;
      if (!isExample(token)) found.push({ start, end, kind });
      return end;
    },
  };
}

export const PROVIDER_CUES: Cue[] = PROVIDERS.flatMap(([kind, prefixes, rest]) =>
  prefixes.split(' ').map((prefix) => tokenCue(kind, prefix, rest)),
);
