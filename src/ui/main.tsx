import { withSaving } from '../workspace/persist/saving.ts';
import { createWorkspace } from '../workspace/workspace.ts';
import { startSession } from './app/address/session.ts';
import { keepOffline } from './app/keep-offline.ts';
import { mount } from './mount.tsx';

const workspace = withSaving(createWorkspace());
const container = document.getElementById('root');
if (container) mount(container, workspace);
void startSession(workspace);
void keepOffline(workspace);
