// A rough reading of a command line, good enough to find its files and programs. The shell alone runs it.
// The parsers on npm take a backslash for an escape, and so spoil a Windows path.

import which from 'which';

export interface Word {
  /** Without its quotes. */
  text: string;
  /** The word or operator before it. */
  before: string;
  /** The first word of its part of the command. */
  program: string;
}

const TOKEN = /[;&|()\n]|[<>]+|(?:"[^"]*"|'[^']*'|\\ |[^\s;&|()<>])+/g;

/** The words in order. A quoted phrase is followed by its own words, as it may be a command for another shell. */
export function wordsOf(command: string): Word[] {
  const words: Word[] = [];
  let [before, program] = ['', ''];
  for (const [token] of command.matchAll(TOKEN)) {
    const text = token.replace(/"([^"]*)"|'([^']*)'|\\( )/g, '$1$2$3');
    if (/^[;&|()\n]$/.test(token)) program = '';
    else if (!/^[<>]/.test(token)) {
      program ||= text;
      words.push({ text, before, program });
      if (text !== token && /\s/.test(text)) words.push(...wordsOf(text));
    }
    before = text;
  }
  return words;
}

/** For a program that it cannot find, cmd.exe exits with 1 like any crash, and quotes the name in the user's language. */
export function blamesMissingProgram(command: string, stderr: string): boolean {
  return wordsOf(command).some(
    ({ text, program }) =>
      text === program &&
      [`'${text}'`, `"${text}"`].some((quoted) => stderr.split('\n')[0].includes(quoted)) &&
      !which.sync(text, { nothrow: true }),
  );
}
