import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import { createRoot } from 'react-dom/client';
import { stopWorkspace, type Workspace } from '../workspace/workspace.ts';
import { Root } from './app/shell/Root.tsx';
import { WorkspaceContext } from './state/hooks.ts';
import { hostIn } from './state/host.ts';

/** Draws a workspace in an element. The returned function takes it away again, and ends its run and its workers. */
export function mount(element: HTMLElement, workspace: Workspace): () => void {
  const mounted = new AbortController();
  hostIn(element, workspace, mounted.signal);
  const root = createRoot(element);
  root.render(
    <WorkspaceContext value={workspace}>
      <Root />
    </WorkspaceContext>,
  );
  return () => {
    root.unmount();
    mounted.abort();
    stopWorkspace(workspace);
  };
}
