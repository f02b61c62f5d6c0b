// Ways to draw one block of code, each with the words that belong after its opening fence.

const LINES = ['def f(x):', '', '\treturn "<b>" + x  ', '42', '```'];
export const CODE = LINES.join('\n');

const escaped = LINES.map((line) => line.replace('<', '&lt;').replace(/\d+/, '<span>$&</span>'));
const TEXT = escaped.join('\n');
const each = (draw, between = '') => escaped.map((line, at) => draw(line, at + 1)).join(between);
const NUMBERS = each((_, number) => number, '\n');
const MONO = 'font-family: monospace; white-space: pre';

export const CODE_BLOCKS = {
  'pre and code': ['python', `<pre><code class="hljs language-python">${TEXT}\n</code></pre>`],
  'a bare pre with a button': ['', `<pre><button>Copy</button>${TEXT}</pre>`],
  'a path in the class': ['py:src/a.py', `<pre><code class="language-py:src/a.py">${TEXT}</code></pre>`],
  'a header with the language': [
    'Python',
    `<div><div class="row small"><span>Python</span><button>Copy</button></div><pre>${TEXT}</pre></div>`,
  ],
  'a header in no box with the code': [
    'python',
    `<div>Python</div><pre><code class="language-python">${TEXT}</code></pre>`,
  ],
  'a header with a path': [
    'py my docs/a.py',
    `<figure data-language="py"><header>my docs/a.py</header><div><pre><code>${TEXT}</code></pre></div></figure>`,
  ],
  'a header with a path that can be clicked': [
    'src/a.py',
    `<div><div class="row"><button>src/a.py</button><button>Copy</button></div><pre>${TEXT}</pre></div>`,
  ],
  'a header with a path in code, between an icon and a link': [
    'py pkg/__init__.py',
    `<div><div class="code-header row"><svg width="9" height="9"></svg><code>pkg/__init__.py</code>
     <div style="cursor: pointer">Download</div></div><pre><code class="language-py">${TEXT}</code></pre></div>`,
  ],
  'an outer pre that holds the label': [
    'python',
    `<pre><div><div>python</div><div><button>Copy</button></div><div><code class="language-python">${TEXT}</code></div></div></pre>`,
  ],
  'a pre in a pre': ['py', `<pre><p>py</p><div><pre><code>${TEXT}</code></pre></div></pre>`],
  'code in no pre': [
    'py',
    `<div><div>py</div><div><code style="white-space: pre">${TEXT}</code></div></div>`,
  ],
  'line breaks as elements': ['', `<pre><code>${escaped.join('<br>')}</code></pre>`],
  'an element a line': ['', `<pre>${each((line) => `<div>${line}</div>`)}</pre>`],
  'a code element a line': [
    '',
    `<pre>${each((line) => `<code style="display: block">${line}</code>`)}</pre>`,
  ],
  'lines in a grid, with line breaks between': [
    '',
    `<pre><code style="display: grid">${each((line) => `<span>${line}</span>`, '\n')}</code></pre>`,
  ],
  'lines that are folded away': [
    '',
    `<pre>${each((line, number) => `<div ${number > 2 ? 'hidden' : ''}>${line}</div>`)}<span hidden>Copied</span></pre>`,
  ],
  'an editor with a gutter': [
    'py',
    `<div class="row"><div aria-hidden="true">${each((_, number) => `<div>${number}</div>`)}</div>
     <div role="textbox" data-language="py" style="${MONO}">${each((line) => `<div>${line || '<br>'}</div>`)}</div></div>`,
  ],
  'numbers that cannot be selected': [
    '',
    `<pre><code>${each((line, number) => `<span style="user-select: none">${number}</span>${line}`, '\n')}</code></pre>`,
  ],
  'numbered rows': [
    '',
    `<pre>${each((line, number) => `<span class="row"><span>${number}</span><span>${line}\n</span></span>`)}</pre>`,
  ],
  'a table of lines': [
    '',
    `<pre><code><table>${each((line, number) => `<tr><td>${number}</td><td style="${MONO}">${line}</td></tr>`)}</table></code></pre>`,
  ],
  'numbers in a pre of their own': [
    '',
    `<table><tr><td><pre>${NUMBERS}</pre></td><td><pre>${TEXT}</pre></td></tr></table>`,
  ],
  'numbers in a floating code element': [
    '',
    `<pre><code style="float: left; padding-right: 8px">${NUMBERS}</code><code>${TEXT}</code></pre>`,
  ],
};

const DIFF_LINES = ['@@ -1,4 +1,4 @@', ' 41', ' ', '-\t42', '-', '+\t43', '+', '', ' 44'];
export const DIFF = DIFF_LINES.join('\n');

const isChanged = (line) => /^[+-]/.test(line);
const diffOf = (draw, between) =>
  `<pre><code class="language-diff">${DIFF_LINES.map(draw).join(between)}</code></pre>`;
const changedLinesAs = (style) =>
  diffOf((line) => (isChanged(line) ? `<span class="change" style="${style}">${line}</span>` : line), '\n');
const signOf = (line) => `<span style="user-select: none">${line.slice(0, 1)}</span>`;

/** Highlighters colour a changed line across the whole block, and may keep its sign out of a selection. */
export const DIFF_BLOCKS = {
  'changed lines as blocks': changedLinesAs('display: block'),
  'changed lines as wide boxes': changedLinesAs('display: inline-block; width: 100%'),
  'every line as a wide box': diffOf(
    (line) => `<span class="line" style="display: inline-block; width: 100%">${line}</span>`,
    '\n',
  ),
  'signs that cannot be selected': diffOf(
    (line) =>
      `<span style="display: ${isChanged(line) ? 'block' : 'inline'}">${signOf(line)}<span>${line.slice(1)}\n</span></span>`,
    '',
  ),
  'signs in a column, after the line numbers': diffOf(
    (line, at) =>
      `<span class="row"><span class="line-number">${at + 1}</span>${signOf(line)}<span>${line.slice(1)}</span></span>`,
    '',
  ),
};
