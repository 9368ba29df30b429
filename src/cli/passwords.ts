/** From the colon after a user's name to the last `@`, in a URL however mistyped; or from an option's name on. */
const PASSWORDS = [
  /(?<=:\/+[^:]*):.+@/s,
  /(?<=^[^\s:]*):(?![/\\])\S+@/,
  /(?<=[?&;])(?:ssl|ssl_key_)?(?:passw(?:or)?d|pwd)=.+/is,
];

const masked = (secret: string): string =>
  secret.startsWith(':') ? ':***@' : secret.replace(/=.*/s, '=***');

/** Text without the passwords that are in the command line. A message may quote any of them. */
export function withoutPasswords(text: string, words: readonly string[] = process.argv): string {
  const secrets = words.flatMap((word) =>
    PASSWORDS.flatMap((pattern) => (word.length < 10_000 && pattern.exec(word)?.[0]) || []),
  );
  return secrets
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, () => masked(secret)), text);
}
