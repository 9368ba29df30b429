import * as z from 'zod/mini';
import { createStore } from 'zustand';
import { toJson } from '../../../core/format.ts';
import { recent } from '../../../core/recent.ts';
import { perObject } from '../../../core/records.ts';
import { parseExperiment } from '../../../experiment/schema.ts';
import type { ViewState } from '../../../experiment/view-state.ts';
import { hexDigest } from '../../../formats/digest.ts';
import { actionsSchema, factListSchema, viewSchema } from '../../../lessons/work.ts';
import { hasSaving } from '../../../workspace/persist/saving.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { hookFor } from '../../state/hooks.ts';

// One entry for each part, so that two tabs never overwrite each other's progress.
const PREFIX = 'parzen-lesson:';

/**
 * A workspace that is not saved leaves storage alone, and storage may be blocked or full. Progress then lasts as
 * long as the workspace, which is no reason to stop a lesson.
 */
function inStorage<T>(workspace: Workspace, use: (storage: Storage) => T): T | undefined {
  try {
    return hasSaving(workspace) ? use(localStorage) : undefined;
  } catch {
    return undefined;
  }
}

function keptKeys(workspace: Workspace): string[] {
  const keys = inStorage(workspace, Object.keys) ?? [];
  return keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
}

export function kept<T>(workspace: Workspace, key: string, schema: z.ZodMiniType<T>): T | undefined {
  return inStorage(workspace, (storage) => z.parse(schema, JSON.parse(storage.getItem(PREFIX + key) ?? '')));
}

/** Without a value, the entry is removed. */
export function keep(workspace: Workspace, key: string, value?: unknown): void {
  inStorage(workspace, (storage) =>
    value ? storage.setItem(PREFIX + key, toJson(value)) : storage.removeItem(PREFIX + key),
  );
}

export type LessonPosition = NonNullable<ViewState['lesson']>;

const notesSchema = z.extend(actionsSchema, {
  prediction: z.optional(z.string()),
  /** The facts that the explanation quotes, and the plots that it describes. */
  outcome: z.optional(factListSchema),
  setting: z.optional(
    z.object({
      experiment: z.pipe(
        z.unknown(),
        z.transform((input) => parseExperiment(input)),
      ),
      view: viewSchema,
      variant: z.optional(z.number()),
    }),
  ),
  /** It outlasts starting the part again. */
  finished: z.optional(z.boolean()),
});

/** What the learner has done in one stage. */
type Notes = z.output<typeof notesSchema>;

type Notebook = Record<string, Notes | undefined>;

const digests = recent<string>(1);

/** A teacher's lesson is packed into its id, which is too long for a key. */
function keyOf({ id, stage }: LessonPosition): string {
  return `${id.length > 40 ? digests(id, () => hexDigest(id, 20)) : id}/${stage}`;
}

export const notebookOf = perObject((workspace: Workspace) =>
  createStore<Notebook>(() => {
    const keys = keptKeys(workspace).filter((key) => key.includes('/'));
    return Object.fromEntries(keys.map((key) => [key, kept(workspace, key, notesSchema)]));
  }),
);

export const useNotebook = hookFor(notebookOf);

const NONE: Notes = {};

export const notesIn = (notebook: Notebook, position: LessonPosition): Notes =>
  notebook[keyOf(position)] ?? NONE;

export const notesOf = (workspace: Workspace, position: LessonPosition): Notes =>
  notesIn(notebookOf(workspace).getState(), position);

export const useNotes = (position: LessonPosition): Notes =>
  useNotebook((notebook) => notesIn(notebook, position));

export function putNotes(workspace: Workspace, changes: Notebook): void {
  notebookOf(workspace).setState(changes);
  for (const [key, notes] of Object.entries(changes)) keep(workspace, key, notes);
}

export function note(workspace: Workspace, position: LessonPosition, change: Notes): void {
  putNotes(workspace, { [keyOf(position)]: { ...notesOf(workspace, position), ...change } });
}

export function clearNotes(workspace: Workspace, position: LessonPosition): void {
  putNotes(workspace, { [keyOf(position)]: { finished: notesOf(workspace, position).finished } });
}

const ownLessonSchema = z.object({
  id: z.string(),
  title: z.string(),
  summary: z.string(),
  parts: z.number(),
});

/** What the list needs of a lesson. */
export type Listing = z.output<typeof ownLessonSchema>;

const OWN = 'own:';

/** The lessons that were opened from files and links. */
export const ownLessonsOf = perObject((workspace: Workspace) =>
  createStore<Record<string, Listing | undefined>>(() => {
    const keys = keptKeys(workspace).filter((key) => key.startsWith(OWN));
    return Object.fromEntries(keys.map((key) => [key, kept(workspace, key, ownLessonSchema)]));
  }),
);

export const useOwnLessons = hookFor(ownLessonsOf);

/** By title, so that an author's next draft takes the place of the last. Without a listing, it is taken off. */
export function putOwnLesson(workspace: Workspace, title: string, listing?: Listing): void {
  const key = OWN + hexDigest(title, 20);
  ownLessonsOf(workspace).setState({ [key]: listing });
  keep(workspace, key, listing);
}
