import type { Experiment } from '../../experiment/experiment.ts';
import { experimentToJson } from '../../experiment/file.ts';

/** Long enough for the browser to have read the largest file. */
const KEEP_MS = 60_000;

/** Saves a text under a name made from the experiment's title. */
export function download({ title = '' }: Pick<Experiment, 'title'>, extension: string, text: string): void {
  const words = title.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? ['experiment'];
  const anchor = document.createElement('a');
  anchor.download = `${words.join('-').slice(0, 60)}.${extension}`;
  anchor.href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), KEEP_MS);
}

export function downloadExperiment(experiment: Experiment): void {
  download(experiment, 'json', experimentToJson(experiment));
}
