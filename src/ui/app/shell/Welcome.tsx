import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { goToView, setViewState } from '../../../workspace/documents.ts';
import { explained } from '../../controls/Explained.tsx';
import { IconButton } from '../../controls/IconButton.tsx';
import { useDoc, useWorkspace } from '../../state/hooks.ts';
import { askForFiles } from '../open/OpenButton.tsx';
import { startNewProblem } from './Header.tsx';

/** What this is, and three ways in, above the first example. */
export function Welcome(): ReactNode {
  const workspace = useWorkspace();
  if (!useDoc(({ viewState }) => viewState.welcome && viewState.view === 'explore')) return null;
  return (
    <section className="welcome" aria-label="Welcome">
      <p>{explained(workspace, 'See how a hyperparameter search picks each trial, and debug your own.')}</p>
      <div className="welcome-ways">
        <button type="button" className="small" onClick={() => goToView(workspace, 'lessons')}>
          Learn how it works
        </button>
        <button
          type="button"
          className="small"
          title="An Optuna database or journal, or a table of trials. It stays on this machine."
          onClick={() => askForFiles(workspace)}
        >
          Bring your own study
        </button>
        <button type="button" className="small" onClick={() => startNewProblem(workspace)}>
          Start your own problem
        </button>
      </div>
      <IconButton
        icon={X}
        label="Hide this line"
        onClick={() => setViewState(workspace, { welcome: undefined })}
      />
    </section>
  );
}
