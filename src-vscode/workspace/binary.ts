// Tells binary files from text, by content and never by name.

/** Even in UTF-16, three zero bytes in a row hold the character U+0000, which text does not. */
const ZEROS = Buffer.alloc(3);
const SAMPLE_CHARS = 4096;
/** Every control character of ASCII but tabs, line ends, form feeds and the escapes of a coloured log. */
const ODD_CONTROLS = /[\0-\b\x0e-\x1a\x1c-\x1f\x7f]/g;

/** True of nearly every image, archive and program, which are then not worth a call to VS Code's decoder. */
export const isPlainlyBinary = (bytes: Buffer): boolean => bytes.includes(ZEROS);

/** Whether what a decoder gave is binary after all. One odd character is allowed for: DOS ends files with one. */
export function isDecodedBinary(text: string): boolean {
  const sample = text.slice(0, SAMPLE_CHARS);
  const oddControls = sample.match(ODD_CONTROLS)?.length ?? 0;
  return text.includes('\0') || oddControls > 1 + sample.length / 50;
}
