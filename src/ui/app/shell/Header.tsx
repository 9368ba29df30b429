import { Moon, Plus, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { blankExperiment } from '../../../experiment/readiness.ts';
import { FRESH_VIEW_STATE, VIEWS } from '../../../experiment/view-state.ts';
import { newDoc } from '../../../workspace/doc.ts';
import { goToView, open } from '../../../workspace/documents.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { useDoc, useWorkspace } from '../../state/hooks.ts';
import { chooseTheme, useTheme } from '../../state/theme.ts';
import { ExamplesButton } from '../gallery/ExamplesButton.tsx';
import { OpenButton } from '../open/OpenButton.tsx';
import { ShareControls } from '../share/ShareControls.tsx';
import { UndoButtons } from './UndoButtons.tsx';
import { VIEW_TABLE } from './views.ts';

export const startNewProblem = (workspace: Workspace): void =>
  open(workspace, newDoc(blankExperiment(), FRESH_VIEW_STATE));

export function Header(): ReactNode {
  const workspace = useWorkspace();
  const current = useDoc(({ viewState }) => viewState.view);
  const other = useTheme() === 'dark' ? 'light' : 'dark';
  return (
    <header className="header">
      <h1>
        <img src="icon.svg" alt="" width={24} height={24} />
        <span>Parzen Playground</span>
      </h1>
      <div className="header-start">
        <button type="button" onClick={() => startNewProblem(workspace)}>
          <Plus size={16} /> New problem
        </button>
        <ExamplesButton />
      </div>
      <nav className="views" aria-label="Views">
        {VIEWS.map((view) => (
          <button
            key={view}
            type="button"
            className="quiet"
            aria-current={view === current ? 'page' : undefined}
            onClick={() => goToView(workspace, view)}
          >
            {VIEW_TABLE[view].label}
          </button>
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
