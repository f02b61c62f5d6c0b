// Which test files need the real programs, and so cannot run on Windows.
import { isCi } from '../rig/system/ci.mjs';

const NEED_NO_PROGRAM = /^test[\\/](unit[\\/]|release[\\/](manifests|pinned)\.test\.ts$)/;

export const needsPrograms = (file) => !NEED_NO_PROGRAM.test(file);

/** The `files` that can run. A `note` tells of the others, and `fails` says that leaving them out is a failure. */
export function splitForPlatform(chosen, platform, env) {
  const leftOut = platform === 'win32' ? chosen.filter(needsPrograms) : [];
  if (leftOut.length === 0) return { files: chosen };
  const files = chosen.filter((file) => !leftOut.includes(file));
  const folders = [...new Set(leftOut.map((file) => file.split(/[\\/]/, 2).join('/')))];
  const lines = [
    `Left out: ${leftOut.length} of ${chosen.length} test files, in ${folders.join(' and ')}.`,
    'They drive VS Code through code-server, which has no release for Windows.',
    'To run them, clone the project inside WSL (wsl --install) and run npm test there.',
  ];
  if (isCi(env))
    lines.push('In CI a missing editor is a failure. For the unit tests alone, run npm run test:unit.');
  return { files, note: lines.join('\n'), fails: isCi(env) || files.length === 0 };
}
