import { InputError } from '../../core/errors.ts';
import { counted } from '../../core/format.ts';

/** Where `parzen` serves the playground, unless its port is taken. */
export const LOCAL_PAGE = 'http://127.0.0.1:5180/';

/** Undoes what chat and mail programs do: percent-encoding, line breaks, quote marks, Markdown's escapes. */
export function unmangled(text: string): string {
  return text
    .replace(/%(?:25)?([0-9a-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/[\r\n][> \t]*/g, '')
    .replace(/[\s\\\p{Cf}]/gu, '');
}

/** Whether text is meant as a link, however mangled, and not as JSON, CSV or a path. */
export function isLink(text: string): boolean {
  const start = unmangled(text.slice(0, 2_000));
  return /^[<(["']*https?:\/\//i.test(start) || /^[^{},]*#v\d+\./.test(start);
}

/** The format's version, and the base64url after it. */
export function linkParts(link: string): { version: number; data: string } {
  const parts = /#v([1-9]\d{0,5})\.([\w-]*)/.exec(unmangled(link));
  if (parts) return { version: Number(parts[1]), data: parts[2] };
  throw new InputError(
    'this address holds no experiment; copy all of the link, with the part from "#v1." on',
  );
}

/** The most that a message holds in the stricter chat programs. */
const CHAT_CHARACTERS = 2_000;

/** What to tell the sender of a link that may not arrive whole. */
export function lengthAdvice(length: number, carried: number): string | undefined {
  if (length <= CHAT_CHARACTERS) return undefined;
  const cause = carried > 0 ? `, because it has to carry ${counted(carried, 'trial')}` : '';
  return `This link has ${counted(length, 'character')}${cause}. Chat and mail programs may cut it short.`;
}
