// Plain JavaScript, since the test runner needs it before anything is installed.
export const isCi = ({ CI }) => !!CI && !/^(0|false)$/i.test(CI);
