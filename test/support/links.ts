import { replayLink } from '../../src/formats/link/open.ts';
import { readLink } from '../../src/formats/link/read.ts';

/** Reads a link and replays it, as the page and the command do in two moves. */
export async function openLink(link: string) {
  const { replayed: _replayed, digest: _digest, ...opened } = await replayLink(readLink(link));
  return opened;
}
