/** Something the user can fix. The message names the cause and the fix, and is shown without a stack. */
export class InputError extends Error {
  override name = 'InputError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
