import { inviteCollection } from '../../core/cost/garbage.ts';
import { turnGiver } from '../../core/steps/turns.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { jsonPieces } from '../../experiment/file.ts';
import { useDoc } from './store.ts';

/** Long enough for the browser to have read the largest file. */
const KEEP_MS = 60_000;

/** Saves the pieces of a text under a name made from the experiment's title. The page has turns between them. */
export async function download(
  { title = '', trials }: Experiment,
  extension: string,
  pieces: Iterable<string>,
): Promise<void> {
  const giveTurn = turnGiver();
  const parts: Blob[] = [];
  for (const piece of pieces) {
    // The browser keeps a blob outside the page's memory.
    parts.push(new Blob([piece]));
    inviteCollection(trials);
    await giveTurn();
  }
  const words = title.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? ['experiment'];
  const anchor = document.createElement('a');
  anchor.download = `${words.join('-').slice(0, 60)}.${extension}`;
  anchor.href = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }));
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), KEEP_MS);
}

export function downloadExperiment(experiment = useDoc.getState().experiment): Promise<void> {
  return download(experiment, 'json', jsonPieces(experiment));
}
