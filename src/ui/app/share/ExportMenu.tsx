import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from '../../../core/errors.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { experimentToJson } from '../../../experiment/file.ts';
import { isFollowing } from '../../../workspace/doc.ts';
import { notify } from '../../../workspace/notices.ts';
import { download } from '../../../workspace/persist/download.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Menu } from '../../controls/Menu.tsx';
import { useWorkspace } from '../../state/hooks.ts';

interface Format {
  label: string;
  extension: string;
  write(experiment: Experiment, workspace: Workspace): string | Promise<string>;
}

const FORMATS: Format[] = [
  { label: 'Experiment and trials (JSON)', extension: 'json', write: experimentToJson },
  {
    label: 'Trials (CSV)',
    extension: 'csv',
    write: async (experiment) => (await import('../../../formats/table/write.ts')).trialsToCsv(experiment),
  },
  {
    label: 'Report (HTML)',
    extension: 'html',
    write: (experiment, { workers, doc }) =>
      workers.report.about(experiment, (api) => api.report(isFollowing(doc.getState()))),
  },
  {
    label: 'Optuna script (Python)',
    extension: 'py',
    write: async (experiment) => (await import('../../../formats/python/to-python.ts')).toPython(experiment),
  },
];

export function ExportMenu(): ReactNode {
  const workspace = useWorkspace();
  const items = FORMATS.map(({ label, extension, write }) => ({
    label,
    async run() {
      const { experiment } = workspace.doc.getState();
      try {
        download(experiment, extension, await write(experiment, workspace));
      } catch (error) {
        notify(workspace, `Nothing was exported: ${messageOf(error)}`, { tone: 'error' });
      }
    },
  }));
  const trigger = (
    <button type="button">
      <Download size={16} /> Export
    </button>
  );
  return <Menu trigger={trigger} items={items} />;
}
