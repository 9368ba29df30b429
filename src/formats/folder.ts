import { InputError } from '../core/errors.ts';
import { groupedBy } from '../core/records.ts';
import { foreignFolder } from './foreign.ts';
import type { StudyEntry } from './optuna/stored-study.ts';

/** What is inside a folder: a file, or a folder with its own contents. */
export type FolderEntry<File> = { name: string } & (
  | { file(): Promise<File> }
  | { entries(): Promise<FolderEntry<File>[]> }
);

/** The paths in a folder, with the files of those that are read. */
export type FolderContents<File> = Map<string, File | undefined>;

const TRIAL_FILE = /(^|\/)trial_[^/]+\/trial\.json$/;

/** Looks far enough to find the trials of a project, or of the projects side by side in it. */
export async function contentsOf<File>(
  entries: FolderEntry<File>[],
  above = '',
): Promise<FolderContents<File>> {
  const contents: FolderContents<File> = new Map();
  for (const entry of entries.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = above + entry.name;
    if ('file' in entry) contents.set(path, TRIAL_FILE.test(path) ? await entry.file() : undefined);
    else if (above === '' || /^[^/]+\/trial_[^/]+$/.test(path))
      for (const inner of await contentsOf(await entry.entries(), `${path}/`)) contents.set(...inner);
  }
  return contents;
}

/** A study for each Keras Tuner project. */
export function studiesInFolder(name: string, contents: FolderContents<Uint8Array>): StudyEntry[] {
  const files = [...contents].flatMap(([path, bytes]) => (bytes ? [[path, bytes] as const] : []));
  if (files.length === 0) throw new InputError(foreignFolder([...contents.keys()]));
  const projects = groupedBy(files, ([path]) => path.replace(TRIAL_FILE, '') || name);
  return [...projects].map(([project, trials]) => ({
    name: project,
    trials: trials.length,
    read: async () => (await import('./keras-tuner.ts')).readKerasTuner(project, new Map(trials)),
  }));
}
