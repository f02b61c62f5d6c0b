import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import zlib from 'node:zlib';
import { toLf } from '../../../src-shared/text';
import { decode } from '../../../src-vscode/files/decode';
import { seeded } from '../../rig/random';

const read = (bytes, setting = 'utf8') => decode(bytes, () => setting);
const hex = (digits) => Buffer.from(digits.replaceAll(' ', ''), 'hex');

const utf16le = (text) => Buffer.from(text, 'utf16le');
const utf32le = (text) => Buffer.from(Uint32Array.from(text, (char: string) => char.codePointAt(0)).buffer);
const UNICODE = {
  'utf-8': (text) => Buffer.from(text),
  'utf-16le': utf16le,
  'utf-16be': (text) => utf16le(text).swap16(),
  'utf-32le': utf32le,
  'utf-32be': (text) => utf32le(text).swap32(),
};

const TEXT = {
  code: 'const price = "5 €"; // “naïve” 😀\n\tdone();\n',
  german: '// Größenänderung: Äußere Maße prüfen, Grüße\n',
  french: '// Créé à l’été : « déjà vu », ça coûte 5 €, cœur\n',
  spanish: '// ¿Qué año? ¡Añádelo aquí, pequeño!\n',
  polish: '// Zażółć gęślą jaźń, źdźbło, łóżko, żółw\n',
  russian: '// В этом файле хранятся пользовательские настройки\n// Пожалуйста, перезапустите\n',
  japanese: '// これは日本語のコメントです\nclass A {}\n',
  chinese: '// 这是一个用于读取配置文件的函数，返回字符串。\n// 注意：文件不存在时会抛出异常。\n',
  korean: '// 설정 파일을 읽는 함수입니다\n',
};

/** Node has no encoders for these, so the decoder's table is turned around. */
function encode(text, label) {
  const decoder = new TextDecoder(label);
  const table = new Map();
  const learn = (...bytes) => {
    const char = decoder.decode(Uint8Array.from(bytes), { stream: true }) + decoder.decode();
    if (!table.has(char)) table.set(char, bytes);
  };
  for (let byte = 0; byte < 256; byte++) learn(byte);
  const isComplete = () => [...text].every((char) => table.has(char));
  for (let lead = 0x81; lead < 256 && !isComplete(); lead++) {
    for (let trail = 0x40; trail < 256; trail++) learn(lead, trail);
  }
  assert.ok(isComplete(), `${label} can hold ${text}`);
  return Buffer.from([...text].flatMap((char) => table.get(char)));
}

test('every Unicode form, with or without a BOM and with any line end, gives the same text', () => {
  for (const [form, save] of Object.entries(UNICODE)) {
    for (const [name, text] of Object.entries(TEXT)) {
      for (const bom of ['', '\uFEFF']) {
        for (const lineEnd of ['\n', '\r\n', '\r']) {
          const decoded = read(save(bom + text.replaceAll('\n', lineEnd)));
          assert.equal(decoded && toLf(decoded.text), text, `${name} in ${form}`);
          assert.equal(decoded.guessedEncoding, bom || form === 'utf-8' ? undefined : form);
        }
      }
    }
  }
});

test('the shortest files are text', () => {
  assert.equal(read(hex('FF FE 68 00 69 00')).text, 'hi');
  for (const bytes of ['', 'EF BB BF', 'FF FE', 'FE FF']) assert.equal(read(hex(bytes)).text, '');
});

test('a log full of terminal colours is text', () => {
  const log = '\x1b[31mé\x1b[0m\n'.repeat(50);
  assert.equal(read(Buffer.from(log, 'latin1')).text, log);
});

test('€ and curly quotes survive windows-1252', () => {
  const bytes = hex('93 35 20 80 94');
  assert.deepEqual(read(bytes), { text: '“5 €”', guessedEncoding: 'windows-1252' });
  assert.equal(read(bytes, 'windows1252').text, '“5 €”');
});

test('files.encoding settles it, under each name that VS Code offers', () => {
  const settings = [
    [TEXT.japanese, 'shiftjis:shift_jis eucjp:euc-jp'],
    [TEXT.chinese, 'gbk gb2312 gb18030'],
    ['這是設定檔', 'cp950:big5 big5hkscs:big5'],
    [TEXT.korean, 'euckr:euc-kr'],
    [TEXT.russian, 'windows1251:cp1251 cp866 iso88595 koi8r:koi8-r koi8u:koi8-u koi8ru:koi8-u'],
    [TEXT.polish, 'windows1250:cp1250 iso88592 windows1257:cp1257 iso885913'],
    [TEXT.german, 'iso88591 iso88593 iso88594 iso88599 iso885910 iso885914 iso885915 macroman:mac'],
    ['αρχείο', 'windows1253:cp1253 iso88597'],
    ['ğış', 'windows1254:cp1254'],
    ['קובץ', 'windows1255:cp1255 iso88598'],
    ['ملف', 'windows1256:cp1256 iso88596'],
    ['đơn', 'windows1258:cp1258'],
    ['ไฟล์', 'windows874:tis-620 iso885911'],
  ];
  for (const [text, names] of settings) {
    for (const [setting, label = setting] of names.split(' ').map((pair) => pair.split(':'))) {
      const decoded = read(encode(text, label), setting);
      assert.deepEqual([decoded?.text, decoded?.guessedEncoding], [text, undefined], setting);
    }
  }
  assert.equal(read(utf16le('hi\n'), 'utf16le').guessedEncoding, undefined);
});

test('a BOM, valid UTF-8 and a plain byte order all outrank the setting', () => {
  assert.equal(read(Buffer.from('é'), 'windows1252').text, 'é');
  assert.equal(read(hex('EF BB BF C3 A9 FF'), 'windows1252').text, 'é\uFFFD');
  assert.equal(read(UNICODE['utf-16be']('hi\n'), 'utf16le').text, 'hi\n');
});

test('without the setting, the common encodings are guessed, and said to be', () => {
  const cases = { shift_jis: 'japanese', 'euc-jp': 'japanese', gbk: 'chinese', 'euc-kr': 'korean' };
  for (const [label, name] of Object.entries({ ...cases, 'windows-1251': 'russian' })) {
    assert.deepEqual(read(encode(TEXT[name], label)), { text: TEXT[name], guessedEncoding: label });
  }
});

test('accented Latin text, down to one word of it, is never taken for another script', () => {
  const cases = { german: 'cp1252', french: 'cp1252', spanish: 'cp1252', polish: 'cp1250' };
  for (const [name, label] of [...Object.entries(cases), ['polish', 'iso88592']]) {
    for (const text of [TEXT[name], ...TEXT[name].match(/\S*[^\0-\x7f]\S*/g)]) {
      assert.equal(read(encode(`x = "${text}"\n`, label)).guessedEncoding, 'windows-1252', text);
    }
  }
});

test('an encoding that Node lacks is reported as guessed, not as binary', () => {
  const dosText = Buffer.from('\x81ber M\x81ller, f\x81r gr\x81ne T\x81ren\r\n\x1a', 'latin1');
  for (const setting of ['cp437', 'cp850', 'cp852', 'cp857', 'cp865', 'cp1125', 'koi8t', 'nonsense']) {
    assert.ok(read(dosText, setting)?.guessedEncoding, setting);
  }
});

test('Unicode with a stray or missing byte keeps its good letters, and is reported', () => {
  const stray = read(Buffer.concat([Buffer.from(TEXT.russian), hex('E9')]));
  assert.deepEqual(stray, { text: `${TEXT.russian}\uFFFD`, guessedEncoding: 'UTF-8 with invalid bytes' });
  const cutShort = read(hex('FF FE 68 00 69 00 0A'));
  assert.deepEqual(cutShort, { text: 'hi\uFFFD', guessedEncoding: 'UTF-16LE with invalid bytes' });
});

test('letters that Node’s tables lack are never misread in silence', () => {
  const { text, guessedEncoding } = read(hex('9D EF'), 'big5hkscs');
  assert.ok(text === '嘅' || guessedEncoding, text);
});

test('a zero byte in source code is shown, and reported', () => {
  const { text, guessedEncoding } = read(Buffer.from(`${TEXT.code}split('\0');\n`));
  assert.equal(text, `${TEXT.code}split('␀');\n`);
  assert.match(guessedEncoding, /zero bytes/);
});

test('images, archives, programs and tables of numbers are binary', () => {
  const program = Buffer.alloc(65536);
  const file = fs.openSync(process.execPath, 'r');
  fs.readSync(file, program);
  fs.closeSync(file);
  const binaries = {
    png: hex(
      '89504e470d0a1a0a 0000000d49484452 00000001000000010806000000 1f15c489 0000000049454e44ae426082',
    ),
    zip: hex(`504b0506 ${'00'.repeat(18)}`),
    gzip: zlib.gzipSync(Object.values(TEXT).join('')),
    program,
    shorts: Buffer.from(Uint16Array.from({ length: 500 }, (_, n) => n % 40).buffer),
    zeros: Buffer.alloc(64),
    nulSeparated: Buffer.from('src/a.ts\0src/bc.ts\0README.md\0'),
  };
  for (const [name, bytes] of Object.entries(binaries)) {
    for (const setting of ['utf8', 'windows1252', 'shiftjis'])
      assert.equal(read(bytes, setting), undefined, name);
  }
});

test('random bytes are binary, even when they start like UTF-16', () => {
  for (let seed = 1; seed <= 300; seed++) {
    const random = seeded(seed);
    const bytes = Uint8Array.from({ length: 200 + random.int(2000) }, () => random.int(256));
    if (seed % 3 === 0) bytes.set([0xff, 0xfe]);
    assert.equal(read(bytes), undefined, `seed ${seed}`);
  }
});
