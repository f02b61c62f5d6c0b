/**
 * A script that prints 100 MB and ends with `row 10000`.
 * Text inside an escape string is the kind that the terminal itself gets through fastest.
 */
export const FLOOD = `const line = '\\x1b_' + 'x'.repeat(9990) + '\\x1b\\\\';
for (let n = 1; n <= 10000; n++) process.stdout.write(line + 'row ' + n + '\\n');`;
