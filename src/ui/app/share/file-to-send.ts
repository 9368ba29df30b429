import { InputError } from '../../../core/errors.ts';
import { FAILURE_REASONS, IMPORT_NOTES } from '../../../formats/link/private-text.ts';
import { listedNames } from '../../../formats/optuna/wording.ts';
import { BLANK_FILE } from '../../../formats/standalone.ts';
import type { Viewed } from '../../../workspace/doc.ts';
import { notify } from '../../../workspace/notices.ts';
import { pageAddress } from '../../../workspace/persist/address.ts';
import type { Workspace } from '../../../workspace/workspace.ts';

const LABELS = new Map([
  [FAILURE_REASONS, 'Why trials failed'],
  [IMPORT_NOTES, 'The notes of the import'],
]);

export const textLabel = (name: string): string => LABELS.get(name) ?? name;

async function fetchBlank(): Promise<string> {
  const response = await fetch(BLANK_FILE, { cache: 'no-cache' }).catch(() => undefined);
  if (response?.ok) return response.text();
  throw new InputError(
    `${BLANK_FILE} could not be fetched, and is not stored for offline use. Try again when the site answers, or export JSON.`,
  );
}

/** The playground with this experiment and view inside it, and the names of the text attributes that it lacks. */
export async function fileToSend(
  workspace: Workspace,
  { experiment, viewState }: Viewed,
  picked: readonly string[],
): Promise<{ html: string; leftOut: string[] }> {
  const blank = workspace.blankFile?.() ?? (await fetchBlank());
  return workspace.workers.report.about(experiment, (api) =>
    api.fileToSend(blank, viewState, picked, pageAddress()),
  );
}

export async function fileWithoutText(workspace: Workspace): Promise<string> {
  const { html, leftOut } = await fileToSend(workspace, workspace.doc.getState(), []);
  if (leftOut.length > 0) {
    const text = `Left out of the file, as text that may be private: ${listedNames(leftOut.map(textLabel), 8)}. In Share you can pick what to send.`;
    notify(workspace, text, { tone: 'warning' });
  }
  return html;
}
