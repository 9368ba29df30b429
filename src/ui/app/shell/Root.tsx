import { type ReactNode, useMemo } from 'react';
import { ErrorBoundary, type FallbackProps } from 'react-error-boundary';
import { messageOf } from '../../../core/errors.ts';
import { nextIn, setViewState } from '../../../workspace/documents.ts';
import { undo } from '../../../workspace/edit.ts';
import { pageAddress } from '../../../workspace/persist/address.ts';
import { downloadExperiment } from '../../../workspace/persist/download.ts';
import { Button } from '../../controls/buttons.tsx';
import { useDoc, useRunning, useViewState, useWorkspace } from '../../state/hooks.ts';
import { ReplayProgress } from '../address/ReplayProgress.tsx';
import { useLink } from '../share/use-link.ts';
import { App } from './App.tsx';
import '../share/share.css';

function CrashPage({ error, resetErrorBoundary }: FallbackProps): ReactNode {
  const workspace = useWorkspace();
  const canUndo = useDoc((state) => nextIn(state, 'past') !== undefined);
  const retryAfter = (change: () => void) => (): void => {
    change();
    resetErrorBoundary();
  };
  return (
    <main className="panel crash">
      <h1>The page could not be drawn</h1>
      <p role="alert">Your experiment and its trials are safe. Download them before you go on.</p>
      <p className="callout">
        <code>{messageOf(error)}</code>
      </p>
      <div className="row">
        <Button className="primary" onClick={() => downloadExperiment(workspace.doc.getState().experiment)}>
          Download the experiment
        </Button>
        <Button onClick={retryAfter(() => setViewState(workspace, { view: 'explore', trial: undefined }))}>
          Back to Explore
        </Button>
        <Button disabled={!canUndo} onClick={retryAfter(() => undo(workspace))}>
          Undo the last change
        </Button>
        <a href="./">Start again</a>
      </div>
    </main>
  );
}

function WayOutOfEmbed(): ReactNode {
  const isRunning = useRunning();
  const experiment = useDoc((doc) => (isRunning ? undefined : doc.experiment));
  const viewState = useDoc((doc) => doc.viewState);
  const { link } = useLink(
    experiment,
    useMemo(() => ({ ...viewState, embed: undefined }), [viewState]),
    // Whatever text an embed has came in its link.
    'all',
  );
  const fragment = link?.fragment ?? location.hash;
  return (
    <footer className="embed-footer note">
      <a href={pageAddress() + fragment} target="_blank" rel="noopener">
        Open in Parzen Playground
      </a>
    </footer>
  );
}

export function Root(): ReactNode {
  const opening = useDoc((state) => state.opening);
  const [embed] = useViewState('embed');
  return (
    <>
      <ErrorBoundary FallbackComponent={CrashPage} resetKeys={[opening]}>
        {opening > 0 && <App />}
        {embed && <WayOutOfEmbed />}
      </ErrorBoundary>
      <ReplayProgress />
    </>
  );
}
