// What ChatGPT's composer is reported to do. It links addresses, marks a plain-text paste as literal, and sends escaped
// Markdown once anything is formatted, literal text included. Where the reports leave room, the address chooses:
//
//   ?beside       literal text stays literal beside formatting
//   ?pasteonly    only a paste makes literal text; the DOM cannot
//   ?noliteral    there is no literal text
//   ?linkliteral  addresses in literal text are linked too
//   ?nocode       there are no code blocks
//   ?nodom        what is written into the DOM is reverted, but for typing
//   ?linkafter=N  links are made N ms after an edit
import { baseKeymap } from '@tiptap/pm/commands';
import { history, redo, undo } from '@tiptap/pm/history';
import { InputRule, inputRules, wrappingInputRule } from '@tiptap/pm/inputrules';
import { keymap } from '@tiptap/pm/keymap';
import { Fragment, Schema, Slice, type Node } from '@tiptap/pm/model';
import { EditorState, Plugin } from '@tiptap/pm/state';
import { EditorView } from '@tiptap/pm/view';
import { br, setText } from './prosemirror-lines';
import { startChat } from './shell';

const options = new URLSearchParams(location.search);
const LITERAL = 'data-prompt-literal-paste';
const ADDRESS = /https?:\/\/[^\s"'<>)]+|\b[a-z]+\.(?:py|com)\b/g;

const ICON = ['span', { contenteditable: 'false' }, '↗'];

const element = (tag: string) => ({ parseDOM: [{ tag }], toDOM: () => [tag, 0] });
const codeBlock = {
  group: 'block',
  content: 'text*',
  marks: '',
  code: true,
  parseDOM: [{ tag: 'pre', preserveWhitespace: 'full' }],
  toDOM: () => ['div', ['div', { contenteditable: 'false' }, 'Auto'], ['pre', ['code', 0]]],
};
const literal = {
  inclusive: false,
  parseDOM: options.has('pasteonly') ? [] : [{ tag: `span[${LITERAL}]` }],
  toDOM: () => ['span', { [LITERAL]: '' }, 0],
};
const schema = new Schema({
  nodes: {
    doc: { content: 'block+' },
    paragraph: { group: 'block', content: 'inline*', ...element('p') },
    list: { group: 'block', content: 'item+', ...element('ul') },
    item: { content: 'paragraph block*', ...element('li') },
    ...(options.has('nocode') ? {} : { codeBlock }),
    text: { group: 'inline' },
    br,
  },
  marks: {
    link: {
      attrs: { href: {} },
      inclusive: false,
      parseDOM: [
        { tag: '[text-link-href]', getAttrs: (span) => ({ href: span.getAttribute('text-link-href') }) },
      ],
      toDOM: ({ attrs }) => ['span', { 'text-link-href': attrs.href }, ICON, ['span', 0]],
    },
    code: element('code'),
    ...(options.has('noliteral') ? {} : { literal }),
  },
});
const { marks, nodes } = schema;
const has = (node: Node, name: string) => node.marks.some(({ type }) => type.name === name);

/** Links each address anew, so that a link grows as it is typed. */
function linking(state: EditorState) {
  const { tr } = state;
  state.doc.descendants((block, start) => {
    if (block.type !== nodes.paragraph) return;
    let linkable = '';
    block.forEach((node) => {
      const isSpared = has(node, 'code') || (has(node, 'literal') && !options.has('linkliteral'));
      linkable += isSpared || !node.isText ? ' '.repeat(node.nodeSize) : node.text;
    });
    for (const { 0: address, index } of linkable.matchAll(ADDRESS)) {
      const href = address.includes('://') ? address : `https://${address}`;
      tr.addMark(start + 1 + index, start + 1 + index + address.length, marks.link.create({ href }));
    }
  });
  return tr.docChanged ? tr : null;
}

function inlineMarkdown(node: Node) {
  if (options.has('beside') && has(node, 'literal') && !has(node, 'link')) return node.text ?? '\n';
  if (!node.isText) return '\\\n';
  if (has(node, 'code')) return `\`${node.text}\``;
  const text = node.text.replace(/[\\`*_#<]/g, '\\$&').replace(/^\t/, '&#x9;');
  const link = marks.link.isInSet(node.marks);
  return link ? `[${text}](${link.attrs.href})` : text;
}

function markdown(node: Node): string {
  if (node.type === nodes.codeBlock) return `~~~\n${node.textContent}\n~~~`;
  if (node.isTextblock) return node.children.map(inlineMarkdown).join('').replace(/^ /gm, '&#x20;');
  const text = node.children.map(markdown).join('\n');
  return node.type === nodes.item ? `- ${text.replaceAll('\n', '\n  ')}` : text;
}

function textToSend(doc: Node) {
  let isFormatted = false;
  doc.descendants((node) => {
    if ((node.isBlock && node.type !== nodes.paragraph) || has(node, 'link') || has(node, 'code'))
      isFormatted = true;
  });
  return isFormatted ? markdown(doc) : doc.textBetween(0, doc.content.size, '\n');
}

/** An address that is pasted by itself becomes a link. */
function pasteAsLiteral(view: EditorView, { clipboardData }: ClipboardEvent) {
  if (!marks.literal || clipboardData!.types.includes('text/html')) return false;
  const { storedMarks, selection } = view.state;
  const text = clipboardData!.getData('text/plain');
  const own = /^https:\S+$/.test(text) ? marks.link.create({ href: text }) : marks.literal.create();
  const mark = own.addToSet(storedMarks ?? selection.$from.marks());
  const pieces = text.split(/(\n)/).filter(Boolean);
  const content = pieces.map((piece) =>
    piece === '\n' ? nodes.br.create(null, null, mark) : schema.text(piece, mark),
  );
  view.dispatch(view.state.tr.replaceSelection(new Slice(Fragment.from(content), 0, 0)));
  return true;
}

const backticks = new InputRule(/`([^`]+)`$/, ({ tr }, [, code], start, end) =>
  tr.replaceWith(start, end, schema.text(code, [marks.code.create()])).removeStoredMark(marks.code),
);

let isTyping = false;
addEventListener('beforeinput', () => (isTyping = true));
addEventListener('input', () => setTimeout(() => (isTyping = false)));

startChat((parent, { changed, keydown }) => {
  const plugins = [
    history(),
    inputRules({ rules: [backticks, wrappingInputRule(/^- $/, nodes.list)] }),
    keymap({ ...baseKeymap, 'Mod-z': undo, 'Mod-Shift-z': redo }),
  ];
  if (!options.has('linkafter'))
    plugins.push(new Plugin({ appendTransaction: (_, __, state) => linking(state) }));
  const linkNow = () => view.dispatch(linking(view.state) ?? view.state.tr);
  let timer;
  const view = new EditorView(parent, {
    state: EditorState.create({ schema, plugins }),
    handleKeyDown: (_, event) => keydown(event),
    handlePaste: pasteAsLiteral,
    dispatchTransaction(transaction) {
      const adds = transaction.doc.content.size > view.state.doc.content.size;
      const isFromDom = !isTyping && window.event?.type !== 'paste';
      if (options.has('nodom') && adds && isFromDom) return view.updateState(view.state);
      view.updateState(view.state.apply(transaction));
      if (!transaction.docChanged) return;
      changed();
      clearTimeout(timer);
      if (options.has('linkafter')) timer = setTimeout(linkNow, Number(options.get('linkafter')));
    },
  });

  return {
    element: view.dom,
    text: () => textToSend(view.state.doc),
    setText: (text) => setText(view, text),
    newLine: () => view.dispatch(view.state.tr.replaceSelectionWith(nodes.br.create(), false)),
  };
});
