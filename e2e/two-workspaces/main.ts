import { mount } from '../../src/ui/mount.tsx';
import { firstExample } from '../../src/workspace/documents.ts';
import { createWorkspace } from '../../src/workspace/workspace.ts';

for (const id of ['first', 'second']) {
  const workspace = createWorkspace(firstExample());
  const unmount = mount(document.getElementById(id), workspace);
  globalThis[`${id}Playground`] = { state: workspace.doc.getState, unmount };
}
