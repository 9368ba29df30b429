import { FolderOpen, Info } from 'lucide-react';
import { createRef, lazy, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { perObject } from '../../../core/records.ts';
import { isImported } from '../../../core/study/study.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { Lazy } from '../../controls/Lazy.tsx';
import { useDoc, useWorkspace } from '../../state/hooks.ts';
import { DropTarget } from './DropTarget.tsx';
import { openFiles, openingOf } from './opening.ts';
import './open.css';

const JobDialog = lazy(async () => ({ default: (await import('./JobDialog.tsx')).JobDialog }));
const SummaryDialog = lazy(async () => ({ default: (await import('./SummaryDialog.tsx')).SummaryDialog }));

const pickerOf = perObject((_: Workspace) => createRef<HTMLInputElement>());

export const askForFiles = (workspace: Workspace): void => pickerOf(workspace).current?.click();

export function OpenButton(): ReactNode {
  const workspace = useWorkspace();
  const { job, showSummary } = useStore(openingOf(workspace));
  const imported = useDoc(({ experiment }) => isImported(experiment));
  return (
    <>
      {imported && (
        <IconButton
          icon={Info}
          label="What was assumed about this study"
          onClick={() => openingOf(workspace).setState({ showSummary: true })}
        />
      )}
      <button
        type="button"
        title="Open an experiment, an Optuna database or journal, or a table of trials (CSV or xlsx). It stays on this machine."
        aria-busy={job?.work !== undefined}
        onClick={() => askForFiles(workspace)}
      >
        <FolderOpen size={16} /> Open
      </button>
      <input
        ref={pickerOf(workspace)}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          void openFiles(workspace, [...(target.files ?? [])]);
          // Or choosing the same file again would not count as a change.
          target.value = '';
        }}
      />
      <DropTarget />
      <Lazy>
        {job && <JobDialog job={job} />}
        {imported && showSummary && (
          <SummaryDialog onClose={() => openingOf(workspace).setState({ showSummary: false })} />
        )}
      </Lazy>
    </>
  );
}
