import { FolderOpen, Info } from 'lucide-react';
import { createRef, type ReactNode, useState } from 'react';
import { useStore } from 'zustand';
import { perObject } from '../../../core/records.ts';
import { isImported } from '../../../core/study/study.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button, IconButton } from '../../controls/buttons.tsx';
import { FileInput } from '../../controls/Field.tsx';
import { lazy } from '../../controls/Lazy.tsx';
import { useDoc, useWorkspace } from '../../state/hooks.ts';
import { usePageEvent } from '../../state/host.ts';
import { openFiles, openingOf } from './opening.ts';
import './open.css';

/** Takes files dropped anywhere on the page, and says so while they hover. */
function DropTarget(): ReactNode {
  const workspace = useWorkspace();
  // Crossing into a child fires dragenter before dragleave, so only a count tells when the page is left.
  const [depth, setDepth] = useState(0);
  const ofFiles = (handle?: (data: DataTransfer) => void) => (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    // Otherwise the formula editor would also paste the file as text.
    event.stopPropagation();
    handle?.(event.dataTransfer);
  };
  const enter = ofFiles(() => setDepth((before) => before + 1));
  const leave = ofFiles(() => setDepth((before) => Math.max(0, before - 1)));
  const drop = ofFiles(({ files, items }) => {
    setDepth(0);
    void openFiles(
      workspace,
      [...files],
      [...items].flatMap((item) => item.webkitGetAsEntry() ?? []),
    );
  });
  usePageEvent('dragenter', enter);
  usePageEvent('dragleave', leave);
  usePageEvent('dragover', ofFiles());
  usePageEvent('drop', drop);
  return (
    depth > 0 && (
      <div className="drop-target">
        <FolderOpen size={40} />
        <h2>Drop to open</h2>
        <p>
          An experiment, an Optuna database or journal, a table of trials, or a Keras Tuner folder. Several
          are compared. They stay on this machine.
        </p>
      </div>
    )
  );
}

const JobDialog = lazy(() => import('./JobDialog.tsx'));
const SummaryDialog = lazy(() => import('./SummaryDialog.tsx'));

const pickerOf = perObject((_: Workspace) => createRef<HTMLInputElement>());

const askForFiles = (workspace: Workspace): void => pickerOf(workspace).current?.click();

export function OpenButton(): ReactNode {
  const workspace = useWorkspace();
  const opening = openingOf(workspace);
  const { job, showSummary } = useStore(opening);
  const imported = useDoc(({ experiment }) => isImported(experiment));
  return (
    <>
      {imported && (
        <IconButton
          icon={Info}
          label="What was assumed about this study"
          onClick={() => opening.setState({ showSummary: true })}
        />
      )}
      <Button
        className="quiet"
        title="Open an experiment, an Optuna database or journal, or a table of trials (CSV or xlsx), or drop a Keras Tuner folder on the page. It stays on this machine."
        aria-busy={job?.work !== undefined}
        onClick={() => askForFiles(workspace)}
      >
        <FolderOpen size={16} /> <span>Open</span>
      </Button>
      <FileInput ref={pickerOf(workspace)} multiple onFiles={(files) => openFiles(workspace, files)} />
      <DropTarget />
      {job && <JobDialog key={job.file.name} job={job} />}
      {imported && showSummary && <SummaryDialog onClose={() => opening.setState({ showSummary: false })} />}
    </>
  );
}
