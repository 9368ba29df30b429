import 'fake-indexeddb/auto';
import { expect, test, vi } from 'vitest';
import { note, notesOf } from '../../src/ui/views/lessons/notes.ts';
import { withSaving } from '../../src/workspace/persist/saving.ts';
import { createWorkspace } from '../../src/workspace/workspace.ts';

const POSITION = { id: 'first', stage: 0 };

/** Like the browser's, its entries are its own keys. */
function stubStorage(): void {
  const entries = Object.create({
    getItem: (key) => entries[key] ?? null,
    setItem: (key, value) => Object.assign(entries, { [key]: value }),
  });
  vi.stubGlobal('localStorage', entries);
}

test('only a saved workspace reads and writes the progress in storage', () => {
  stubStorage();
  note(withSaving(createWorkspace()), POSITION, { prediction: 'left' });

  const unsaved = createWorkspace();
  expect(notesOf(unsaved, POSITION)).toEqual({});
  note(unsaved, POSITION, { prediction: 'right' });
  expect(notesOf(unsaved, POSITION)).toEqual({ prediction: 'right' });

  expect(notesOf(withSaving(createWorkspace()), POSITION)).toEqual({ prediction: 'left' });
});
