import { ChevronDown, Moon, Plus, Redo2, Sun, Undo2, X } from 'lucide-react';
import { lazy, type ReactNode, useState } from 'react';
import { blankExperiment } from '../../../experiment/readiness.ts';
import { FRESH_VIEW_STATE, VIEWS } from '../../../experiment/view-state.ts';
import { newDoc } from '../../../workspace/doc.ts';
import { goToView, nextIn, open, setViewState } from '../../../workspace/documents.ts';
import { redo, undo } from '../../../workspace/edit.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button, IconButton } from '../../controls/buttons.tsx';
import { Explained } from '../../controls/Explained.tsx';
import { Lazy } from '../../controls/Lazy.tsx';
import { useDoc, useViewState, useWorkspace } from '../../state/hooks.ts';
import { usePageEvent } from '../../state/host.ts';
import { chooseTheme, useTheme } from '../../state/theme.ts';
import { askForFiles, OpenButton } from '../open/OpenButton.tsx';
import { ShareControls } from '../share/ShareControls.tsx';
import { VIEW_TABLE } from './App.tsx';

function onShortcut(workspace: Workspace, event: KeyboardEvent): void {
  // A field with text that has not been taken yet has an undo of its own.
  const typing =
    event.target instanceof Element &&
    event.target.closest('[data-typing], textarea, [contenteditable], dialog');
  const key = event.key.toLowerCase();
  if (typing || !(event.ctrlKey || event.metaKey) || (key !== 'z' && key !== 'y')) return;
  event.preventDefault();
  if (key === 'y' || event.shiftKey) redo(workspace);
  else undo(workspace);
}

function UndoButtons(): ReactNode {
  const workspace = useWorkspace();
  const canUndo = useDoc((state) => nextIn(state, 'past') !== undefined);
  const canRedo = useDoc((state) => nextIn(state, 'future') !== undefined);
  usePageEvent('keydown', (event) => onShortcut(workspace, event));
  return (
    <>
      <IconButton icon={Undo2} label="Undo" disabled={!canUndo} onClick={() => undo(workspace)} />
      <IconButton icon={Redo2} label="Redo" disabled={!canRedo} onClick={() => redo(workspace)} />
    </>
  );
}

const GalleryDialog = lazy(() => import('../gallery/GalleryDialog.tsx'));

function ExamplesButton(): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button aria-haspopup="dialog" onClick={() => setOpen(true)}>
        Examples <ChevronDown size={14} />
      </Button>
      <Lazy>{open && <GalleryDialog onClose={() => setOpen(false)} />}</Lazy>
    </>
  );
}

const startNewProblem = (workspace: Workspace): void =>
  open(workspace, newDoc(blankExperiment(), FRESH_VIEW_STATE));

export function Header(): ReactNode {
  const workspace = useWorkspace();
  const [current] = useViewState('view');
  const other = useTheme() === 'dark' ? 'light' : 'dark';
  return (
    <header className="header">
      <h1>
        <img src="icon.svg" alt="" width={24} height={24} />
        <span>Parzen Playground</span>
      </h1>
      <div className="header-start">
        <Button onClick={() => startNewProblem(workspace)}>
          <Plus size={16} /> New problem
        </Button>
        <ExamplesButton />
      </div>
      <nav className="views" aria-label="Views">
        {VIEWS.map((view) => (
          <Button
            key={view}
            className="quiet"
            aria-current={view === current ? 'page' : undefined}
            onClick={() => goToView(workspace, view)}
          >
            {VIEW_TABLE[view].label}
          </Button>
        ))}
      </nav>
      <div className="header-actions">
        <UndoButtons />
        <IconButton
          icon={other === 'dark' ? Moon : Sun}
          label={`Switch to the ${other} theme`}
          onClick={() => chooseTheme(other)}
        />
        <OpenButton />
        <ShareControls />
      </div>
    </header>
  );
}

/** What this is, and three ways in, above the first example. */
export function Welcome(): ReactNode {
  const workspace = useWorkspace();
  if (!useDoc(({ viewState }) => viewState.welcome && viewState.view === 'explore')) return null;
  return (
    <section className="welcome" aria-label="Welcome">
      <p>
        <Explained text="See how a hyperparameter search picks each trial, and debug your own." />
      </p>
      <div className="welcome-ways">
        <Button className="small" onClick={() => goToView(workspace, 'lessons')}>
          Learn how it works
        </Button>
        <Button
          className="small"
          title="An Optuna database or journal, or a table of trials. It stays on this machine."
          onClick={() => askForFiles(workspace)}
        >
          Bring your own study
        </Button>
        <Button className="small" onClick={() => startNewProblem(workspace)}>
          Start your own problem
        </Button>
      </div>
      <IconButton
        icon={X}
        label="Hide this line"
        onClick={() => setViewState(workspace, { welcome: undefined })}
      />
    </section>
  );
}
