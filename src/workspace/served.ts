// How the page asks `parzen FILE` for what it serves.

import { CHALLENGE } from '../formats/following.ts';

/** Unlike a cookie, this belongs to one port, and no request carries it unasked. */
const TOKENS = 'parzen-tokens';

/** Each file has its own token, and a mistyped one must not displace a good one. */
const TOKENS_KEPT = 30;

/** Longer than the largest study takes to read. */
const PATIENCE_MS = 120_000;

/** Newest first. The browser remembers the address that the page was loaded from, even where nothing can be stored. */
function knownTokens(): string[] {
  const [loaded] = performance.getEntriesByType('navigation');
  const given = new URL(loaded?.name ?? location.href).searchParams.get('token');
  let stored: string | null = null;
  try {
    stored = localStorage.getItem(TOKENS);
  } catch {
    // Storage is blocked.
  }
  return [...new Set(`${given ?? ''} ${stored ?? ''}`.match(/\b[\da-f]{48}\b/g))].slice(0, TOKENS_KEPT);
}

/** Moves the token of the printed address into storage, so that it is not copied along with the address. */
export function takeToken(): void {
  const address = new URL(location.href);
  if (!address.searchParams.has('token')) return;
  try {
    localStorage.setItem(TOKENS, knownTokens().join(' '));
  } catch {
    // With storage blocked or full, the token lasts until a reload.
  }
  address.searchParams.delete('token');
  history.replaceState(history.state, '', address);
}

async function askForChallenge(): Promise<string | undefined> {
  const response = await fetch(CHALLENGE, { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(
    () => undefined,
  );
  const answer: unknown = await response?.json().catch(() => undefined);
  return typeof answer === 'string' ? answer : undefined;
}

export const isOwnComputer = (address = location.href): boolean =>
  /^(127\.0\.0\.1|localhost)$/.test(new URL(address).hostname);

/** The command answers under no other name, so a hosted copy does not wait for this before its first plot. */
export async function isFileServed(): Promise<boolean> {
  return isOwnComputer() && (await askForChallenge()) !== undefined;
}

async function proofsFor(challenge: string): Promise<HeadersInit> {
  const { PROOF_HEADER, proofOf } = await import('../formats/token-proof.ts');
  return {
    [PROOF_HEADER]: knownTokens()
      .map((token) => proofOf(token, challenge))
      .join(' '),
  };
}

/** Undefined if nothing answers. A static host sets no challenge, and may still have an experiment file. */
export async function askServer(route: string): Promise<Response | undefined> {
  const challenge = await askForChallenge();
  const headers = challenge === undefined ? undefined : await proofsFor(challenge);
  return fetch(route, { headers, signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => undefined);
}
